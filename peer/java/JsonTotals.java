import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.shaded.com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.shaded.com.fasterxml.jackson.databind.ObjectMapper;

/** What each city's orders are worth in cents, read with the Jackson that comes with Hadoop. */
public class JsonTotals extends Mapper<Object, Text, Text, LongWritable> {
  private final ObjectMapper json = new ObjectMapper();
  private final Text city = new Text();
  private final LongWritable cents = new LongWritable();

  @Override
  protected void map(Object offset, Text line, Context out)
      throws IOException, InterruptedException {
    JsonNode order = json.readTree(line.toString());
    city.set(order.get("customer").get("city").asText());
    cents.set(order.get("quantity").asLong() * Math.round(order.get("price").asDouble() * 100));
    out.write(city, cents);
  }
}
