# Findings that this project has rejected. Remove an entry, and its finding counts again.
version: 1
waivers:
  - id: 3a0de267
    gate: integrity
    rule: detects-test-runner
    file: src/harness/node-worker.ts
    severity: P2
    issue: '"process.env.NODE_TEST_CONTEXT" asks whether tests are running, so they may not see what users get.'
    reason: INTENTIONAL
    why: The harness runs inside other projects' node:test processes, and must tell them from the runner
    date: 2026-12-25
  - id: 1b735796
    gate: integrity
    rule: suppression
    file: .ci/to-gguf.py
    severity: P3
    issue: '"noqa: F401 (teaches NumPy the weights'' type, bfloat16)" silences a rule here.'
    reason: INTENTIONAL
    why: The import registers a type with NumPy
    date: 2026-12-25
  - id: e0db9986
    file: src/core/diff.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: 8904240b
    file: src/core/diff.ts
    issue: The tests still pass when `before?.path` becomes `before.path`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 73a33d34
    file: src/core/diff.ts
    issue: The tests still pass when `(after ?? before)?.kind` becomes `(after ?? before).kind`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: b99b907a
    file: src/core/diff.ts
    issue: The tests still pass when `(after ?? before)?.kind ?? "text"` becomes `(after ?? before)?.kind`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: b743dd70
    file: src/core/lists.ts
    issue: The tests still pass when `waiting.get(keyOf(item))?.pop()` becomes `waiting.get(keyOf(item))?.shift()`.
    reason: NOT_APPLICABLE
    why: Either end of the list gives the same result
  - id: 12eeefbd
    file: src/core/review/anchor.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: 581a9566
    file: src/core/review/anchor.ts
    issue: The tests still pass when `headTexts.get(named) ?? ""` becomes `headTexts.get(named)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: c1c52baa
    file: src/core/review/anchor.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 5de88b2c
    file: src/core/review/anchor.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: a557919b
    file: src/core/review/anchor.ts
    issue: The tests still pass when `text.toLowerCase()` becomes `text.toUpperCase()`.
    reason: NOT_APPLICABLE
    why: Both sides of the comparison are put in the same case
  - id: 611b7b42
    file: src/core/review/batches.ts
    issue: The tests still pass when `links.get(family)?.add(other)` becomes `links.get(family).add(other)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 0e58e5e5
    file: src/core/review/batches.ts
    issue: The tests still pass when `links.get(other)?.add(family)` becomes `links.get(other).add(family)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: "49706760"
    file: src/core/review/batches.ts
    issue: The tests still pass when `ahead.pop()` becomes `ahead.shift()`.
    reason: NOT_APPLICABLE
    why: Either end of the list gives the same result
  - id: bf7bc969
    file: src/core/review/batches.ts
    issue: The tests still pass when `links.get(next) ?? []` becomes `links.get(next)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 50fadb7c
    file: src/core/review/batches.ts
    issue: The tests still pass when `name.replace(/^test_|_(test|spec)$|Tests?$/, "").toLowerCas…` becomes `name.replace(/^test_|_(test|spec)$|Tests?$/, "").toUpperCas…`.
    reason: NOT_APPLICABLE
    why: Both sides of the comparison are put in the same case
  - id: 3765cd02
    file: src/core/review/claim.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: A text with no letter or digit, or so short a quote, reads as none
  - id: 3d14f38d
    file: src/core/review/claim.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: A text with no letter or digit, or so short a quote, reads as none
  - id: 0f33a8f7
    file: src/core/review/json.ts
    issue: The tests still pass when `at < text.length` becomes `at <= text.length`.
    reason: NOT_APPLICABLE
    why: One step past the end finds nothing
  - id: 5b7b5d69
    file: src/core/review/lanes/oversight.ts
    issue: The tests still pass when `/^Proofmark-Tags?:(.*)$/gim` becomes `/^Proofmark-Tags?:(.*)/gim`.
    reason: NOT_APPLICABLE
    why: The match always reaches the end without the anchor
  - id: 8d749eae
    file: src/core/review/lanes/oversight.ts
    issue: The tests still pass when `text.normalize("NFKC").toLowerCase()` becomes `text.normalize("NFKC").toUpperCase()`.
    reason: NOT_APPLICABLE
    why: Both sides of the comparison are put in the same case
  - id: 2cb95640
    file: src/core/review/listing.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: 2935f939
    file: src/core/review/listing.ts
    issue: The tests still pass when `baseLines[line - 1] ?? ""` becomes `baseLines[line - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 9d5cac52
    file: src/core/review/listing.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: b028e24b
    file: src/core/review/listing.ts
    issue: The tests still pass when `lines[line - 1] ?? ""` becomes `lines[line - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: b50825db
    file: src/core/review/listing.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: a15779d8
    file: src/core/review/outline.ts
    issue: The tests still pass when `depth > 0` becomes `depth >= 0`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: cbc235fb
    file: src/core/review/outline.ts
    issue: The tests still pass when `depth > 0` becomes `true`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: 4db5d448
    file: src/core/review/outline.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: f106cdf2
    file: src/core/review/outline.ts
    issue: The tests still pass when `lines[number - 1] ?? ""` becomes `lines[number - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 4f7b1bfd
    file: src/core/review/outline.ts
    issue: The tests still pass when `lines[start - 1] ?? ""` becomes `lines[start - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 63cf134a
    file: src/core/review/outline.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: ac7ea7d9
    file: src/core/review/outline.ts
    issue: The tests still pass when `count <= LONGEST_DEFINITION` becomes `true`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: "81305751"
    file: src/core/review/outline.ts
    issue: The tests still pass when `lines[number - 1] ?? ""` becomes `lines[number - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: d2e72bdc
    file: src/core/review/outline.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 6654ac5e
    file: src/core/review/verification.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: A text with no letter or digit, or so short a quote, reads as none
  - id: c5de9fc7
    file: src/core/review/verification.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: A text with no letter or digit, or so short a quote, reads as none
  - id: f6d83b32
    file: src/core/review/waiving.ts
    issue: The tests still pass when `waiver.severity ?? "P0"` becomes `waiver.severity`.
    reason: NOT_APPLICABLE
    why: A missing severity already ranks above P0
  - id: b71e72d9
    file: src/core/review/waiving.ts
    issue: The tests still pass when `rule === undefined` becomes `false`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: b4afede2
    file: src/core/secrets/find.ts
    issue: The tests still pass when `/^[A-Za-z0-9+/]{100}$/` becomes `/^[A-Za-z0-9+/]{100}/`.
    reason: NOT_APPLICABLE
    why: The match always reaches the end without the anchor
  - id: 31641ed7
    file: src/core/secrets/find.ts
    issue: The tests still pass when `!first` becomes `false`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: d9e24acf
    file: src/core/secrets/find.ts
    issue: The tests still pass when `!last` becomes `false`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 790cc995
    file: src/core/secrets/mask.ts
    issue: The tests still pass when `known.size === 0` becomes `false`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: 73d4a910
    file: src/core/secrets/mask.ts
    issue: The tests still pass when `value.match(KEY_MATERIAL) ?? []` becomes `value.match(KEY_MATERIAL)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: b5dea334
    file: src/core/secrets/mask.ts
    issue: The tests still pass when `at < text.length` becomes `at <= text.length`.
    reason: NOT_APPLICABLE
    why: One step past the end finds nothing
  - id: 4c600788
    file: src/core/secrets/mask.ts
    issue: The tests still pass when `length < value.length` becomes `length <= value.length`.
    reason: NOT_APPLICABLE
    why: One step past the end finds nothing
  - id: b6d2012c
    file: src/core/secrets/mask.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: b9442619
    file: src/core/secrets/mask.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: 5e4c177b
    file: src/core/unicode/find.ts
    issue: The tests still pass when `NON_ASCII.test(line)` becomes `true`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: 3080814f
    file: src/core/unicode/find.ts
    issue: The tests still pass when `HIDDEN.test(line)` becomes `true`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: f2f84f48
    file: src/core/unicode/find.ts
    issue: The tests still pass when `isNeeded?.(index)` becomes `isNeeded(index)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 5680953d
    file: src/core/unicode/names.ts
    issue: The tests still pass when `character.codePointAt(0) ?? 0` becomes `character.codePointAt(0)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
