import { NAME_SEPARATOR, words } from "../../projects/shell-words.ts";
import { readResultLines } from "./formats/result-lines.ts";
import { isRuby, rubyProjects } from "./ruby.ts";
import type { Runner } from "./runner.ts";

const AUTORUN = "-rminitest/autorun";
const LOAD_TESTS =
  'Dir["test/**/{test_*,*_test}.rb"].grep_v(%r{/(fixtures|dummy|system)/}).sort.each { |f| require "./#{f}" }';

/** Minitest has no report, and no way to choose by file. JSON is loaded late, so that Bundler picks its version. */
const reporter = (report: string, selection: string): string => `
module Proofmark
  def self.read(hex) = [hex].pack("H*").force_encoding("UTF-8")

  def self.selection
    require "json"
    @selection ||= JSON.parse(read("${selection}"))
  end

  def self.write(entry)
    File.write(read("${report}"), JSON.generate(entry) + "\\n", mode: "a")
  end

  def self.name_of(group, method) = [group, method.sub(/\\Atest_\\d{4}_/, "")].join(${JSON.stringify(NAME_SEPARATOR)})

  def self.chosen?(group, method)
    files, names = selection.values_at("files", "names")
    places = [group.instance_method(method).source_location, (Object.const_source_location(group.name) rescue nil)]
    is_in_files = files.nil? || places.compact.any? { |file, _| file && files.include?(File.expand_path(file)) }
    is_in_files && (names.nil? || names.include?(name_of(group.name, method)))
  end

  module Choosing
    def runnable_methods = super.select { |method| Proofmark.chosen?(self, method) }
  end

  module Reporting
    def record(result)
      super
      file, line = result.source_location
      status = result.skipped? ? "skipped" : result.passed? ? "passed" : "failed"
      message = result.failures.map { |failure| "#{failure.message}\\n#{failure.location}" }.join("\\n").scrub
      Proofmark.write({ file: file, line: line, name: Proofmark.name_of(result.klass, result.name), status: status, message: message })
      raise Interrupt if status == "failed" && Proofmark.selection["bail"]
    end

    def report
      super
      Proofmark.selection
      Proofmark.write("end")
    end
  end
end

require "bundler/setup" if ENV["BUNDLE_GEMFILE"]
require "minitest"
require "minitest/test"
Minitest::Test.singleton_class.prepend(Proofmark::Choosing)
Minitest::CompositeReporter.prepend(Proofmark::Reporting)
`;

/** Hexadecimal needs no escaping in Ruby. */
const hex = (text: string): string => Buffer.from(text).toString("hex");

export const minitest: Runner = {
  name: "minitest",
  tests: isRuby,
  install: "bundle install",
  matches: (program, args) => program === "ruby" && args.includes(AUTORUN),

  detect: (tree) =>
    rubyProjects(
      tree,
      /(^|\/)test\/(.*\/)?(test_[^/]*|[^/]*_test)\.rb$/,
      ["minitest", "Minitest", "ActiveSupport::TestCase"],
      `ruby -Ilib -Itest ${AUTORUN} -e '${LOAD_TESTS}'`,
    ),

  arguments(args, { report, files, names, bail, provide }) {
    const source = reporter(hex(report), hex(JSON.stringify({ files, names, bail })));
    return [...words(`-r${provide("reporter.rb", source)}`), ...args];
  },

  read: readResultLines,
};
