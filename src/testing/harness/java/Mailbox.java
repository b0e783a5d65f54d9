package proofmark_harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Takes requests and gives replies as files of lines in a folder, since tests may use the standard streams. */
final class Mailbox {
  interface Handler {
    List<String> answer(List<String> request) throws Exception;
  }

  /** An empty request ends the JVM, whatever threads the tests have left running. */
  static void serve(String folder, Handler handler) {
    Path incoming = Paths.get(folder, "request");
    try {
      while (true) {
        while (!incoming.toFile().exists()) Thread.sleep(2);
        List<String> request = Files.readAllLines(incoming);
        Files.delete(incoming);
        if (request.isEmpty()) return;
        Path draft = Files.write(Paths.get(folder, "draft"), handler.answer(request));
        Files.move(draft, Paths.get(folder, "reply"), StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (Throwable error) {
      error.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
