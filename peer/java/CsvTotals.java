import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Each city's sales in cents, from rows of {@code id,date,customer,city,amount} with no quotes. */
public class CsvTotals extends Mapper<LongWritable, Text, Text, LongWritable> {
  private final Text city = new Text();
  private final LongWritable cents = new LongWritable();

  @Override
  protected void map(LongWritable offset, Text line, Context out)
      throws IOException, InterruptedException {
    if (offset.get() == 0) return; // The header.
    String[] fields = line.toString().split(",");
    city.set(fields[3]);
    cents.set(Math.round(Double.parseDouble(fields[4]) * 100));
    out.write(city, cents);
  }
}
