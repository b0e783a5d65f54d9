// Records the calls that a file's functions receive. It follows values.rs in one module.

use self::std::panic::Location;
use self::std::sync::Mutex;

// These are for each function, and for its calls from tests and from other code apart.
const MOST_RECORDED: usize = 300;
const MOST_EXAMINED_BYTES: usize = 1_000_000;
const LONGEST_LINE: usize = 100_000;

struct Seen {
    bytes: usize,
    lines: Vec<String>,
}

/// Two for each function: its calls from other code, and then those from tests.
static SEEN: Mutex<Vec<Seen>> = Mutex::new(Vec::new());

/// Notes a call of the function that calls it, which must track its own caller.
/// `callee` is a `Value` as JSON, and the tests within this file begin at line `tests_from`.
#[track_caller]
pub(crate) fn record(entry: usize, callee: &str, tests_from: u32, args: &[&dyn Plain]) {
    let is_test = is_in_test(Location::caller(), tests_from);
    let mut all = match SEEN.lock() {
        Ok(all) => all,
        Err(poisoned) => poisoned.into_inner(),
    };
    let at = 2 * entry + is_test as usize;
    while all.len() <= at {
        all.push(Seen { bytes: 0, lines: Vec::new() });
    }
    let seen = &mut all[at];
    if seen.bytes > MOST_EXAMINED_BYTES || seen.lines.len() >= MOST_RECORDED {
        return;
    }
    let args = joined(args, |&arg| json(&arg.value()));
    seen.bytes += args.len() + 100;
    let line = if args.len() > LONGEST_LINE {
        format!("{{\"entry\":{},\"unrecorded\":\"its arguments are too large to record\"}}\n", entry)
    } else {
        let call = format!("{{\"kind\":\"call\",\"callee\":{},\"args\":[{}]}}", callee, args);
        let origin = if is_test { "test" } else { "source" };
        format!("{{\"entry\":{},\"origin\":\"{}\",\"call\":{}}}\n", entry, origin, call)
    };
    if !seen.lines.contains(&line) {
        // A test that has cleared the environment, say, must still go on as it would.
        let _ = append(entry, &line);
        seen.lines.push(line);
    }
}

fn is_in_test(caller: &Location<'_>, tests_from: u32) -> bool {
    if caller.file() == file!() {
        return caller.line() >= tests_from;
    }
    let mut word = String::new();
    for c in caller.file().chars() {
        match c {
            '/' | '_' | '.' if word == "test" || word == "tests" => return true,
            '/' | '_' | '.' => word = String::new(),
            _ => word.push(c),
        }
    }
    false
}

fn append(entry: usize, line: &str) -> std::io::Result<()> {
    let mut name = match std::env::var_os("PROOFMARK_CALLS") {
        Some(folder) => folder,
        None => return Ok(()),
    };
    name.push(format!("/{}-{}", std::process::id(), entry));
    std::fs::OpenOptions::new().create(true).append(true).open(name)?.write_all(line.as_bytes())
}

/// A `Value` of src/core/behaviour/value.ts.
fn json(value: &Value) -> String {
    let object = |kind: &str, name: &str, rest: String| {
        format!("{{\"kind\":\"{}\",\"type\":\"{}\",{}}}", kind, name, rest)
    };
    match value {
        Value::Boolean(truth) => format!("{{\"kind\":\"boolean\",\"value\":{}}}", truth),
        Value::Number(name, text) => {
            let text = match text.as_bytes() {
                [.., b'.', b'0'] => &text[..text.len() - 2],
                b"inf" => "Infinity",
                b"-inf" => "-Infinity",
                _ => text,
            };
            let is_integer = bare(name) != "f32" && bare(name) != "f64";
            object("number", name, format!("\"isInteger\":{},\"text\":\"{}\"", is_integer, text))
        }
        Value::Text(name, text) => object("string", name, format!("\"value\":{}", json_string(text))),
        Value::List(name, items) => match (bare(name), text_of(items)) {
            ("slice", Some(text)) | ("Vec", Some(text)) => json(&Value::Text(name.clone(), text)),
            (kind, _) => {
                let fixed = if kind == "tuple" || kind == "array" { ",\"isFixed\":true" } else { "" };
                object("list", name, format!("\"items\":[{}]{}", joined(items, json), fixed))
            }
        },
        Value::Map(name, entries) => {
            let pairs = joined(entries, |(key, item)| format!("[{},{}]", json(key), json(item)));
            object("map", name, format!("\"entries\":[{}]", pairs))
        }
    }
}

/// Bytes that hold text are written as a string, which has better neighbours than a list of numbers.
fn text_of(items: &[Value]) -> Option<String> {
    let mut bytes = Vec::new();
    for item in items {
        match item {
            Value::Number(name, text) if name == "u8" => bytes.push(text.parse().ok()?),
            _ => return None,
        }
    }
    let text = std::str::from_utf8(&bytes).ok()?;
    for c in text.chars() {
        if c.is_control() && !matches!(c, '\t'..='\r' | '\u{85}') {
            return None;
        }
    }
    if text.is_empty() { None } else { Some(text.to_string()) }
}
