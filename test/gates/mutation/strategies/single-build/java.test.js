import { expect, test } from "vitest";
import { compilationsIn } from "../../../../../src/gates/mutation/strategies/single-build/java/maven-log.ts";
import { project } from "../../../../support/project.js";
import { testWith } from "../../../../support/tools.js";

/** Only the lines with this mark are new, which keeps the plain path short. */
const NEW_LINE = /.* \/\/\+\n/g;

const FEES = `package core;

public class Fees {
  public static final int LIMIT = 2 + 3; //+
  public static int base = Math.max(1, 2); //+

  public static Long boxed(Long known) {
    return known; //+
  }

  public static int rounds(int count) throws java.io.IOException {
    int done = 0;
    while (done < count) {
      done++; //+
    }
    return done;
  }

  public static void settle(boolean isBroke) {
    if (isBroke) //+
      System.exit(1);
    try {
      rounds(0); //+
    } catch (java.io.IOException error) {
      throw new IllegalStateException(error);
    }
  }

  public static byte small() {
    byte size = 4 + 1; //+
    return size;
  }
}
`;

const CART = `package app;

public class Cart {
  static final int MOST = core.Fees.LIMIT;

  static int width(Object label) {
    if (label instanceof String text && text.length() > 3) //+
      return text.length();
    return 0;
  }
}
`;

/** The same checks run under JUnit for Maven, and from `main` for the plain path, where Maven would take minutes. */
const CHECKS = {
  "core/src/test/java/core/FeeChecks.java": `package core;
public class FeeChecks {
  public static void run() throws Exception {
    Fees.settle(false);
    assert Fees.base++ == 2 && Fees.boxed(null) == null && Fees.small() > 0 && Fees.rounds(2) == 2;
  }
}`,
  "app/src/test/java/app/CartChecks.java": `package app;
public class CartChecks {
  public static void run() { assert Cart.MOST == 5 && Cart.width("label") == 5; }
}`,
  "Main.java": `class Main {
  public static void main(String[] args) throws Exception { core.FeeChecks.run(); app.CartChecks.run(); }
}`,
  "check.sh": `set -e
javac -J-XX:TieredStopAtLevel=1 -proc:none -d target Main.java */src/main/java/*/*.java */src/test/java/*/*Checks.java
java -ea -cp target Main`,
};

const pom = (name, rest) => `<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
${rest}</project>`;
const dependency = (group, name, version) =>
  `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`;

/** One module has JUnit 5, a module-info and settings for Surefire. The other has JUnit 4, Mockito and Maven's defaults. */
const BUILD = {
  ".gitignore": "target\n",
  "pom.xml": pom(
    "all",
    "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>",
  ),
  "core/pom.xml": pom(
    "core",
    `<dependencies>${dependency("org.junit.jupiter", "junit-jupiter-engine", "5.9.2")}</dependencies>
    <build><plugins>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.11.0</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.0.0</version><configuration>
        <excludedGroups>slow</excludedGroups><argLine>-Dline=a</argLine>
        <systemPropertyVariables><set>b c</set></systemPropertyVariables>
        <environmentVariables><SHOP>d</SHOP></environmentVariables>
      </configuration></plugin>
    </plugins></build>`,
  ),
  "core/src/main/java/module-info.java": "module core { exports core; }\n",
  "core/src/test/java/core/FeesTest.java": `package core;
import org.junit.jupiter.api.*;
class FeesTest {
  @Nested class Sums { @Test void add() throws Exception { FeeChecks.run(); } }
  @RepeatedTest(2) void settings() {
    Assertions.assertEquals("ab cd", System.getProperty("line") + System.getProperty("set") + System.getenv("SHOP"));
  }
  @Test @Tag("slow") void exact() { Assertions.assertEquals(5, Fees.small()); }
}`,
  "app/pom.xml": pom(
    "app",
    `<dependencies>${dependency("shop", "core", "1")}${dependency("junit", "junit", "4.13.2")}
    ${dependency("org.mockito", "mockito-core", "4.2.0")}</dependencies>`,
  ),
  "app/src/test/java/app/CartTest.java": `package app;
public class CartTest {
  @org.junit.Test public void sums() { Cart mocked = org.mockito.Mockito.mock(Cart.class); CartChecks.run(); }
}`,
};

async function mutate(settings, only) {
  const files = { "core/src/main/java/core/Fees.java": FEES, "app/src/main/java/app/Cart.java": CART };
  const before = Object.entries(files).map(([file, text]) => [file, text.replace(NEW_LINE, "")]);
  const steps = [];
  const verdict = await project({
    ...BUILD,
    ...CHECKS,
    ...Object.fromEntries(before),
    "proofmark.yaml": `mutation: { exhaustive: true, ${settings} }`,
  })
    .write(files)
    .judge({ only, onProgress: ({ doing }) => steps.push(doing) });
  return {
    usedPlainPath: steps.some((step) => step?.endsWith("without mutants")),
    living: verdict.of("mutation").map(({ line, replacement }) => `${line}: ${replacement}`),
    summary: verdict.row("mutation").summary,
  };
}

testWith("mvn", "javac")("a single build agrees with the plain path, mutant for mutant", async () => {
  const fast = await mutate("fast: true", ["tests", "mutation"]);
  expect(fast).toEqual({
    usedPlainPath: false,
    living: ["7: text.length() >= 3", "20: false", "30: 4 - 1"],
    summary: "4 of 7 mutants killed, 2 did not compile",
  });
  expect(await mutate("testCommand: sh check.sh", ["mutation"])).toEqual({ ...fast, usedPlainPath: true });
});

test("of two compilations into one folder, the last is copied", () => {
  const goal = (id, release, generated = "") =>
    `[INFO] --- maven-compiler-plugin:3.8.1:compile (${id}) @ shop ---\n[DEBUG] Command line options:\n[DEBUG] -d /shop/classes -sourcepath /shop/java${generated} --release ${release}\n`;
  expect(
    compilationsIn(goal("default-compile", 11) + goal("base-compile", 8, ":/shop/generated")),
  ).toMatchObject([{ output: "/shop/classes", options: ["--release", "8"] }]);
});
