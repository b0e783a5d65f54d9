import { gradle, javac, kotlinc, maven } from "../../../src/linters/jvm/compilers.ts";
import { testLinter } from "../../support/linters.js";
import { cart, pom } from "./samples.js";

const CART = "cart/src/main/java/shop/Cart.java";
const TILL = "till/src/main/java/shop/Till.java";
const till = "package shop;\n\nclass Till {\n  int due = new Cart().total;\n}\n";
const onCart =
  "<dependency><groupId>shop</groupId><artifactId>cart</artifactId><version>1</version></dependency>";

/** A rename in one module breaks another. */
const rename = {
  onDemand: true,
  clean: { [CART]: cart("public int total;"), [TILL]: till },
  faulty: { [CART]: cart("public int sum;") },
  finds: [`${TILL}:4 error java`],
};

testLinter(maven, {
  ...rename,
  setup: {
    "pom.xml": pom(
      "all",
      "<packaging>pom</packaging><modules><module>cart</module><module>till</module></modules>",
    ),
    "cart/pom.xml": pom("cart"),
    "till/pom.xml": pom("till", `<dependencies>${onCart}</dependencies>`),
  },
});

testLinter(gradle, {
  ...rename,
  setup: {
    "settings.gradle": 'include "cart", "till"\n',
    "cart/build.gradle": 'plugins { id "java" }\n',
    "till/build.gradle": 'plugins { id "java" }\ndependencies { implementation project(":cart") }\n',
  },
});

testLinter(javac, { ...rename, setup: { Makefile: "all:\n\tjavac */src/main/java/shop/*.java\n" } });

testLinter(kotlinc, {
  onDemand: true,
  setup: { Makefile: "all:\n\tkotlinc *.kt\n" },
  clean: { "Cart.kt": "val total: Int = 1\n" },
  faulty: { "Cart.kt": "val total: Int = missing\n" },
  finds: ["Cart.kt:1 error kotlin"],
});
