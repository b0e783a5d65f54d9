// Records the calls that a file's functions receive. It follows values.rs in one module.

use self::std::panic::Location;
use self::std::sync::Mutex;

// These are for each function, and for its calls from tests and from other code apart.
const MOST_RECORDED: usize = 300;
const MOST_EXAMINED_BYTES: usize = 1_000_000;
const LONGEST_LINE: usize = 100_000;

#[derive(Default)]
struct Seen {
    bytes: usize,
    lines: BTreeSet<String>,
}

static SEEN: Mutex<BTreeMap<(usize, bool), Seen>> = Mutex::new(BTreeMap::new());

/// Notes a call of the function that calls it, which must track its own caller.
/// `callee` is a `Value` as JSON, and the tests within this file begin at line `tests_from`.
#[track_caller]
pub(crate) fn record(entry: usize, callee: &str, tests_from: u32, args: &[&dyn Plain]) {
    let is_test = is_in_test(Location::caller(), tests_from);
    let mut all = SEEN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let seen = all.entry((entry, is_test)).or_default();
    if seen.bytes > MOST_EXAMINED_BYTES || seen.lines.len() >= MOST_RECORDED {
        return;
    }
    let args = joined(args.iter().map(|&arg| json(&arg.value())));
    seen.bytes += args.len() + 100;
    let line = if args.len() > LONGEST_LINE {
        format!("{{\"entry\":{},\"unrecorded\":\"its arguments are too large to record\"}}\n", entry)
    } else {
        let call = format!("{{\"kind\":\"call\",\"callee\":{},\"args\":[{}]}}", callee, args);
        let origin = if is_test { "test" } else { "source" };
        format!("{{\"entry\":{},\"origin\":\"{}\",\"call\":{}}}\n", entry, origin, call)
    };
    if seen.lines.insert(line.clone()) {
        // A test that has cleared the environment, say, must still go on as it would.
        let _ = append(entry, &line);
    }
}

fn is_in_test(caller: &Location<'_>, tests_from: u32) -> bool {
    if caller.file() == file!() {
        return caller.line() >= tests_from;
    }
    caller.file().split(|c| "/_.".contains(c)).any(|word| word == "test" || word == "tests")
}

fn append(entry: usize, line: &str) -> Option<()> {
    let folder = std::path::PathBuf::from(std::env::var_os("PROOFMARK_CALLS")?);
    let name = folder.join(format!("{}-{}", std::process::id(), entry));
    let mut file = std::fs::OpenOptions::new().create(true).append(true).open(name).ok()?;
    file.write_all(line.as_bytes()).ok()
}

/// A `Value` of src/core/behaviour/value.ts.
fn json(value: &Value) -> String {
    let object = |kind: &str, name: &str, rest: String| {
        format!("{{\"kind\":\"{}\",\"type\":\"{}\",{}}}", kind, name, rest)
    };
    match value {
        Value::Boolean(truth) => format!("{{\"kind\":\"boolean\",\"value\":{}}}", truth),
        Value::Number(name, text) => {
            let text = text.trim_end_matches(".0").replace("inf", "Infinity");
            object("number", name, format!("\"isInteger\":{},\"text\":\"{}\"", !bare(name).starts_with('f'), text))
        }
        Value::Text(name, text) => object("string", name, format!("\"value\":{}", json_string(text))),
        Value::List(name, items) => match (bare(name), text_of(items)) {
            ("slice", Some(text)) | ("Vec", Some(text)) => json(&Value::Text(name.clone(), text)),
            (kind, _) => {
                let fixed = if kind == "tuple" || kind == "array" { ",\"isFixed\":true" } else { "" };
                object("list", name, format!("\"items\":[{}]{}", joined(items.iter().map(json)), fixed))
            }
        },
        Value::Map(name, entries) => {
            let pairs = entries.iter().map(|(key, item)| format!("[{},{}]", json(key), json(item)));
            object("map", name, format!("\"entries\":[{}]", joined(pairs)))
        }
    }
}

/// Bytes that hold text are written as a string, which has better neighbours than a list of numbers.
fn text_of(items: &[Value]) -> Option<String> {
    let bytes = items.iter().map(|item| match item {
        Value::Number(name, text) if name == "u8" => text.parse::<u8>().ok(),
        _ => None,
    });
    let text = String::from_utf8(bytes.collect::<Option<Vec<u8>>>()?).ok()?;
    Some(text).filter(|text| !text.is_empty() && text.chars().all(|c| c.is_whitespace() || !c.is_control()))
}
