import { expect, test } from "vitest";
import { ansibleLint } from "../../src/linters/infrastructure/ansible-lint.ts";
import { buf } from "../../src/linters/infrastructure/buf.ts";
import { hadolint } from "../../src/linters/infrastructure/hadolint.ts";
import { kubeLinter } from "../../src/linters/infrastructure/kube-linter.ts";
import { kubeconform } from "../../src/linters/infrastructure/kubeconform.ts";
import { protoc } from "../../src/linters/infrastructure/protoc.ts";
import { terraform } from "../../src/linters/infrastructure/terraform.ts";
import { tflint } from "../../src/linters/infrastructure/tflint.ts";
import { testLinter } from "../support/linters.js";

const proto = (body) => `syntax = "proto3";\npackage shop.v1;\n${body}\n`;
const play = (task) => `---\n- name: Set up\n  hosts: all\n  tasks:\n${task}\n`;

testLinter(hadolint, {
  onDemand: true,
  setup: { ".hadolint.yaml": "ignored: [DL3006]\n" },
  clean: { Dockerfile: "FROM debian\nWORKDIR /app\n", "Dockerfile.dockerignore": "*.log\n" },
  faulty: { Dockerfile: "FROM debian\nWORKDIR app\nRUN cd src && make\n" },
  finds: ["Dockerfile:2 error DL3000", "Dockerfile:3 warning DL3003"],
});

testLinter(terraform, {
  onDemand: true,
  setup: { "infra/.terraform.lock.hcl": "", "infra/variables.tf": 'variable "region" {}\n' },
  clean: { "infra/main.tf": 'output "region" {\n  value = var.region\n}\n' },
  faulty: { "infra/main.tf": 'output "region" {\n  value = var.zone\n}\n' },
  finds: ["infra/main.tf:2 error validate"],
});

testLinter(tflint, {
  onDemand: true,
  setup: { ".tflint.hcl": 'rule "terraform_required_version" {\n  enabled = false\n}\n' },
  clean: { "infra/main.tf": 'output "size" {\n  value = 1\n}\n' },
  faulty: { "infra/main.tf": 'output "size" {\n  value = 1\n}\n\nlocals {\n  spare = 2\n}\n' },
  finds: ["infra/main.tf:6 warning terraform_unused_declarations"],
});

testLinter(kubeconform, {
  onDemand: true,
  setup: {
    Makefile:
      "check:\n\tkubeconform -strict \\\n\t  -schema-location 'schemas/{{ .ResourceKind }}.json' k8s\n",
    "schemas/service.json":
      '{ "properties": { "spec": { "properties": { "ports": { "type": "array" } } } } }\n',
  },
  clean: {
    "k8s/web.yaml": "apiVersion: v1\nkind: Service\nmetadata: { name: web }\nspec: { ports: [] }\n",
    "k8s/values.yaml": "replicas: 2\n",
  },
  faulty: { "k8s/web.yaml": "apiVersion: v1\nkind: Service\nmetadata: { name: web }\nspec: { ports: 80 }\n" },
  finds: ["k8s/web.yaml:0 error schema"],
});

testLinter(ansibleLint, {
  onDemand: true,
  setup: { ".ansible-lint": "---\nprofile: basic\n" },
  clean: { "site.yml": play("    - name: Ping\n      ansible.builtin.ping:") },
  faulty: { "site.yml": play("    - name: Ping\n      ansible.builtin.pong:") },
  finds: ["site.yml:5 error syntax-check[unknown-module]"],
});

testLinter(buf, {
  onDemand: true,
  setup: { "proto/buf.yaml": "version: v2\n" },
  clean: { "proto/shop/v1/order.proto": proto("message Order { string id = 1; }") },
  faulty: { "proto/shop/v1/order.proto": proto("message Order { string orderId = 1; }") },
  finds: ["proto/shop/v1/order.proto:3 warning FIELD_LOWER_SNAKE_CASE"],
});

testLinter(protoc, {
  onDemand: true,
  setup: {
    Makefile: "generate:\n\tprotoc -Ishared -I proto --go_out=. $(PROTOS)\n",
    "shared/money.proto": proto("message Money {}"),
  },
  clean: { "proto/order.proto": proto('import "money.proto";\nmessage Order { Money total = 1; }') },
  faulty: {
    "proto/order.proto": proto('import "money.proto";\nmessage Order { Money total = 1; Tax tax = 2; }'),
  },
  finds: ["proto/order.proto:4 error compile"],
});

const printed = (stdout, stderr = "") => ({
  code: 1,
  stdout: stdout && JSON.stringify(stdout),
  stderr,
  report: "",
});

test("kube-linter's documented report is read", () => {
  const report = {
    Check: "mismatching-selector",
    Remediation: "Match the labels.",
    Diagnostic: { Message: "labels do not match" },
    Object: {
      Metadata: { FilePath: "web.yaml" },
      K8sObject: { Name: "web", GroupVersionKind: { Kind: "Deployment" } },
    },
  };
  expect(kubeLinter.read(printed({ Reports: null }))).toEqual([]);
  expect(kubeLinter.read(printed({ Reports: [report] }))).toMatchObject([
    { file: "web.yaml", level: "error", message: "Deployment web: labels do not match" },
  ]);
});

test.each([
  [
    "terraform init",
    terraform,
    printed({
      diagnostics: [{ severity: "error", summary: "Module not installed", detail: 'Run "terraform init".' }],
    }),
  ],
  ["tflint --init", tflint, printed({ issues: [], errors: [{ message: 'Did you run "tflint --init"?' }] })],
  [
    "-schema-location",
    kubeconform,
    printed({ resources: [{ status: "statusError", msg: "could not find schema for Widget" }] }),
  ],
  ["buf build", buf, printed("", "Failure: the server hosted at that remote is unavailable.")],
  ["-I", protoc, printed("", 'tax.proto: File not found.\norder.proto:3:13: "Tax" is not defined.')],
])("a tool that lacks its downloads has no complaint, and advises %s", (remedy, linter, output) => {
  expect(linter.read(output, { folder: ".", files: ["./order.proto"] })).toMatchObject([
    { kind: "unready", advice: expect.stringContaining(remedy) },
  ]);
});
