export function pom(name, rest = "") {
  return `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  ${rest}
</project>
`;
}

/** The class shop.Cart, with its members from line 4. */
export function cart(members) {
  return `package shop;\n\npublic class Cart {\n  ${members}\n}\n`;
}
