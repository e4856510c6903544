"""Writes partitioned Parquet to the URI given, reads it back, and prints the rows as JSON."""
import json
import sys

from pyspark.sql import SparkSession

uri, *kinds = sys.argv[1:]
spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
choices = ", ".join(f"'{kind}'" for kind in kinds)
rows = spark.range(0, 8, numPartitions=2).selectExpr(
    "id", f"array({choices})[cast(id % {len(kinds)} as int)] as kind"
)
rows.write.partitionBy("kind").parquet(uri)
print(json.dumps(sorted([row.id, row.kind] for row in spark.read.parquet(uri).collect())))
