import { gradle } from "../../../src/testing/runners/gradle.ts";
import { maven } from "../../../src/testing/runners/maven.ts";
import { testRunner } from "../../support/runners.js";

const TESTS = "core/src/test/java/calc";
const sums = (body) => ({
  "core/src/main/java/calc/Sums.java": `package calc;\nclass Sums { static int add(int a, int b) { return ${body}; } }\n`,
});
const sources = {
  ...sums("a + b"),
  [`${TESTS}/SumsTest.java`]: `package calc;
import org.junit.*;
public class SumsTest {
  @Test public void adds() {
    Assert.assertEquals(3, Sums.add(1, 2));
  }
  @Test @Ignore public void later() {}
}
`,
  [`${TESTS}/OtherTest.java`]:
    "package calc;\npublic class OtherTest { @org.junit.Test public void other() {} }\n",
};
const sample = {
  fault: sums("a - b"),
  finds: `${TESTS}/SumsTest.java:5`,
  results: ["failed SumsTest > adds", "skipped SumsTest > later", "passed OtherTest > other"],
  selects: [[{ names: ["SumsTest > adds"], bail: true }, ["SumsTest > adds"]]],
  unbuildable: sums('"3"'),
};

const pom = (name, rest) => `<project><modelVersion>4.0.0</modelVersion>
<groupId>calc</groupId><artifactId>${name}</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
${rest}</project>
`;
const JUNIT = "<groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>";

testRunner(maven, {
  ...sample,
  needs: ["mvn"],
  files: {
    ...sources,
    "pom.xml": pom("all", "<packaging>pom</packaging><modules><module>core</module></modules>"),
    "core/pom.xml": pom("core", `<dependencies><dependency>${JUNIT}</dependency></dependencies>`),
  },
});

testRunner(gradle, {
  ...sample,
  needs: ["gradle"],
  files: {
    ...sources,
    "settings.gradle": 'include "core"\n',
    "core/build.gradle": `plugins { id "java" }
repositories { mavenLocal(); mavenCentral() }
dependencies { testImplementation "junit:junit:4.13.2" }
`,
  },
});
