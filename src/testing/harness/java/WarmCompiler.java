package proofmark_harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Keeps javac loaded, so that only the first compilation pays for its start. */
public final class WarmCompiler {
  public static void main(String[] args) {
    Mailbox.serve(args[0], WarmCompiler::compile);
  }

  /** A request is the options, "--" and the files. The reply gives each error's offset and file. */
  private static List<String> compile(List<String> request) throws IOException {
    int divider = request.indexOf("--");
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (StandardJavaFileManager files = javac.getStandardFileManager(diagnostics, null, null)) {
      Iterable<? extends JavaFileObject> sources =
          files.getJavaFileObjectsFromStrings(request.subList(divider + 1, request.size()));
      javac.getTask(null, files, diagnostics, request.subList(0, divider), null, sources).call();
    }
    List<String> errors = new ArrayList<>();
    for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
      if (diagnostic.getKind() != Diagnostic.Kind.ERROR) continue;
      JavaFileObject source = diagnostic.getSource();
      errors.add(diagnostic.getPosition() + "\t" + (source == null ? "" : source.getName()));
    }
    return errors;
  }
}
