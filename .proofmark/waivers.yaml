# Findings that this project has rejected. Remove an entry, and its finding counts again.
version: 1
waivers:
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
  - id: 825c88ab
    file: src/models/anchor.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: ebd862eb
    file: src/models/anchor.ts
    issue: The tests still pass when `headTexts.get(named) ?? ""` becomes `headTexts.get(named)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 2ab280a1
    file: src/models/anchor.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 599a93b2
    file: src/models/anchor.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: 5b8b42a1
    file: src/models/anchor.ts
    issue: The tests still pass when `text.toLowerCase()` becomes `text.toUpperCase()`.
    reason: NOT_APPLICABLE
    why: Both sides of the comparison are put in the same case
  - id: 5ae94d64
    file: src/gates/review/rules/batches.ts
    issue: The tests still pass when `links.get(family)?.add(other)` becomes `links.get(family).add(other)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: b91c530e
    file: src/gates/review/rules/batches.ts
    issue: The tests still pass when `links.get(other)?.add(family)` becomes `links.get(other).add(family)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: c2291894
    file: src/gates/review/rules/batches.ts
    issue: The tests still pass when `ahead.pop()` becomes `ahead.shift()`.
    reason: NOT_APPLICABLE
    why: Either end of the list gives the same result
  - id: 267dad7a
    file: src/gates/review/rules/batches.ts
    issue: The tests still pass when `links.get(next) ?? []` becomes `links.get(next)`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 200dcc6e
    file: src/gates/review/rules/batches.ts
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
  - id: 7d727783
    file: src/models/reply-json.ts
    issue: The tests still pass when `at < text.length` becomes `at <= text.length`.
    reason: NOT_APPLICABLE
    why: One step past the end finds nothing
  - id: 3644017e
    file: src/core/review/oversight.ts
    issue: The tests still pass when `/^Proofmark-Tags?:(.*)$/gim` becomes `/^Proofmark-Tags?:(.*)/gim`.
    reason: NOT_APPLICABLE
    why: The match always reaches the end without the anchor
  - id: "52511169"
    file: src/core/review/oversight.ts
    issue: The tests still pass when `text.normalize("NFKC").toLowerCase()` becomes `text.normalize("NFKC").toUpperCase()`.
    reason: NOT_APPLICABLE
    why: Both sides of the comparison are put in the same case
  - id: d41538a7
    file: src/models/listing.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Nothing is taken from the text of a side that does not exist
  - id: 1e36ac55
    file: src/models/listing.ts
    issue: The tests still pass when `baseLines[line - 1] ?? ""` becomes `baseLines[line - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 783d8e10
    file: src/models/listing.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 2af65134
    file: src/models/listing.ts
    issue: The tests still pass when `lines[line - 1] ?? ""` becomes `lines[line - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 8afc5fe0
    file: src/models/listing.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: d8283ae8
    file: src/models/outline.ts
    issue: The tests still pass when `depth > 0` becomes `depth >= 0`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: f247f252
    file: src/models/outline.ts
    issue: The tests still pass when `depth > 0` becomes `true`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: ef4a2473
    file: src/models/outline.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 2dc2a8dd
    file: src/models/outline.ts
    issue: The tests still pass when `lines[number - 1] ?? ""` becomes `lines[number - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: d2cd1d90
    file: src/models/outline.ts
    issue: The tests still pass when `lines[start - 1] ?? ""` becomes `lines[start - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: f11475cb
    file: src/models/outline.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: d9af4cf7
    file: src/models/outline.ts
    issue: The tests still pass when `count <= LONGEST_DEFINITION` becomes `true`.
    reason: NOT_APPLICABLE
    why: The check only saves time
  - id: affbc621
    file: src/models/outline.ts
    issue: The tests still pass when `lines[number - 1] ?? ""` becomes `lines[number - 1]`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 4d728afe
    file: src/models/outline.ts
    issue: No test runs this code, so none fails when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: Only the compiler needs this fallback; the value is always there
  - id: 4e1ebf47
    file: src/gates/review/rules/verification.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: A text with no letter or digit, or so short a quote, reads as none
  - id: 44885fb5
    file: src/gates/review/rules/verification.ts
    issue: The tests still pass when `""` becomes `"~~"`.
    reason: NOT_APPLICABLE
    why: A text with no letter or digit, or so short a quote, reads as none
  - id: dbabc5e8
    file: src/gates/review/rules/claim-waivers.ts
    issue: The tests still pass when `waiver.severity ?? "P0"` becomes `waiver.severity`.
    reason: NOT_APPLICABLE
    why: A missing severity already ranks above P0
  - id: 98662aea
    file: src/gates/review/rules/claim-waivers.ts
    issue: The tests still pass when `rule === undefined` becomes `false`.
    reason: NOT_APPLICABLE
    why: The check only saves time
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
