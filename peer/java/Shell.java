import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Base64;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;

/** Hadoop's own shell, run many times in one JVM. */
class Shell {
  /** Runs one command, and returns JSON with its exit code and, in base64, what it printed. */
  static String run(Configuration conf, String[] args) throws Exception {
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    System.setOut(new PrintStream(stdout, true, UTF_8));
    System.setErr(new PrintStream(stderr, true, UTF_8));
    try {
      int code = new FsShell(conf).run(args);
      return "{\"code\":%d,\"stdout\":\"%s\",\"stderr\":\"%s\"}"
          .formatted(code, encode(stdout), encode(stderr));
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
  }

  private static String encode(ByteArrayOutputStream bytes) {
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }
}
