package proofmark_harness;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;

/** Loads a part of the class path anew, so that its static state starts afresh. The rest is the JVM's own. */
final class FreshLoader extends URLClassLoader {
  private static final ClassLoader SYSTEM = getSystemClassLoader();

  static {
    registerAsParallelCapable();
  }

  FreshLoader(String classPath) throws IOException {
    // Mockito looks a class up in its own loader first, unless the class's loader descends from that one.
    super(new URL[0], SYSTEM);
    for (String entry : classPath.split(File.pathSeparator)) addURL(new File(entry).toURI().toURL());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    String file = name.replace('.', '/') + ".class";
    synchronized (getClassLoadingLock(name)) {
      Class<?> known = findLoadedClass(name);
      if (known != null) return known;
      boolean isOwn = findResource(file) != null && SYSTEM.getParent().getResource(file) == null;
      return isOwn ? findClass(name) : SYSTEM.loadClass(name);
    }
  }

  @Override
  public URL getResource(String name) {
    return SYSTEM.getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return SYSTEM.getResources(name);
  }
}
