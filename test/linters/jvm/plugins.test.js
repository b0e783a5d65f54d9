import { expect, test } from "vitest";
import { checkstyle } from "../../../src/linters/jvm/checkstyle.ts";
import { spotbugs } from "../../../src/linters/jvm/spotbugs.ts";
import { testLinter } from "../../support/linters.js";
import { cart, pom } from "./samples.js";

const rules = `<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker"><module name="TreeWalker">
  <module name="EmptyStatement"/>
  <module name="MethodName"><property name="severity" value="warning"/></module>
</module></module>
`;

function pomWith(plugin) {
  return pom(
    "cart",
    `<build><sourceDirectory>shop</sourceDirectory><plugins><plugin>${plugin}</plugin></plugins></build>`,
  );
}

testLinter(checkstyle, {
  onDemand: true,
  setup: {
    "rules.xml": rules,
    "pom.xml": pomWith(`<artifactId>maven-checkstyle-plugin</artifactId><version>3.6.0</version>
      <executions><execution><id>style</id><goals><goal>check</goal></goals>
        <configuration><configLocation>rules.xml</configLocation></configuration>
      </execution></executions>`),
  },
  clean: { "shop/Cart.java": cart("void empty() {}") },
  faulty: { "shop/Cart.java": cart("void Empty() { ; }") },
  finds: ["shop/Cart.java:4 error EmptyStatement", "shop/Cart.java:4 warning MethodName"],
});

testLinter(spotbugs, {
  onDemand: true,
  setup: {
    "pom.xml": pomWith(
      "<groupId>com.github.spotbugs</groupId><artifactId>spotbugs-maven-plugin</artifactId><version>4.8.6.6</version>",
    ),
  },
  clean: { "shop/Cart.java": cart("public int size(String name) { return name.length(); }") },
  faulty: { "shop/Cart.java": cart("public int size() { return size(); }") },
  finds: ["shop/Cart.java:4 error IL_INFINITE_RECURSIVE_LOOP"],
});

test("SpotBugs in a module that needs an unbuilt sibling says what to do", () => {
  const stdout =
    "[ERROR] Failed to execute goal on project web: Could not resolve dependencies for project shop:web:jar:1\n";
  expect(JSON.stringify(spotbugs.read({ stdout, stderr: "" }))).toContain("mvn install -DskipTests");
});
