// Makes calls to a file's functions. It follows values.rs in one module, and the other side is compiled-calls.ts.

use self::std::convert::TryFrom;
use self::std::fmt::{Debug, Display};
use self::std::hash::{Hash, Hasher};
use self::std::io::BufRead;
use self::std::iter::FromIterator;
use self::std::time::{Duration, Instant};

const MARK: &str = "\nproofmark-outcome:";
const LONGEST_TEXT: usize = 2000;
// A result that rests on the order of a hash table often comes out the same twice, so a quick call is made many times.
const MOST_REPEATS: usize = 12;
const REPEAT_FOR: Duration = Duration::from_millis(10);

/// Calls a function once for each line of the input. `call` gives nothing if the arguments do not fit.
pub(crate) fn serve(call: fn(&mut Words<'_>) -> Option<String>) {
    let lines: Vec<String> = std::io::stdin().lock().lines().map_while(Result::ok).collect();
    std::panic::set_hook(Box::new(|_| {}));
    let print = |text: &str| std::io::stdout().write_all(format!("{}{}\n", MARK, text).as_bytes()).unwrap();
    print("");
    for line in &lines {
        let start = Instant::now();
        let first = attempt(call, line);
        let mut repeats = (1..MOST_REPEATS).take_while(|_| start.elapsed() < REPEAT_FOR);
        let is_steady = repeats.all(|_| attempt(call, line) == first);
        print(&if is_steady { first } else { skipped("its results do not repeat") });
    }
}

fn attempt(call: fn(&mut Words<'_>) -> Option<String>, line: &str) -> String {
    match std::panic::catch_unwind(|| call(&mut Words(line.split_whitespace()))) {
        Ok(outcome) => outcome.unwrap_or_else(|| skipped("the arguments do not fit its parameters")),
        Err(cause) => {
            let formatted = cause.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or_else(|| cause.downcast_ref::<&str>().copied()).unwrap_or("");
            known("threw", &format!("panic: {}", message), false, None)
        }
    }
}

fn skipped(reason: &str) -> String {
    format!("{{\"kind\":\"skipped\",\"reason\":\"{}\"}}", reason)
}

fn known(kind: &str, text: &str, is_literal: bool, changed: Option<String>) -> String {
    let literal = if is_literal && text.len() <= LONGEST_TEXT { ",\"isLiteral\":true" } else { "" };
    let changed = changed.map(|text| format!(",\"changed\":{}", clipped(&text))).unwrap_or_default();
    format!("{{\"kind\":\"{}\",\"text\":{}{}{}}}", kind, clipped(text), literal, changed)
}

/// As JSON, with a checksum in place of the end of a long text.
fn clipped(text: &str) -> String {
    let mut hasher = std::collections::hash_map::DefaultHasher::new();
    text.hash(&mut hasher);
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => json_string(&format!("{}… (checksum {:x})", &text[..end], hasher.finish())),
        None => json_string(text),
    }
}

// Reading arguments

/// Each word is a letter for its kind, and then a number, a string in hexadecimal, or how many items follow.
pub(crate) struct Words<'a>(std::str::SplitWhitespace<'a>);

impl<'a> Words<'a> {
    pub(crate) fn read<T: Argument>(&mut self) -> Option<T> {
        T::read(self)
    }

    pub(crate) fn end(&mut self) -> Option<()> {
        self.0.next().map_or(Some(()), |_| None)
    }

    fn parse<T: std::str::FromStr>(&mut self, kind: char) -> Option<T> {
        self.0.next()?.strip_prefix(kind)?.parse().ok()
    }

    fn text(&mut self) -> Option<String> {
        let hex: String = self.parse('s')?;
        let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok());
        String::from_utf8(bytes.collect::<Option<_>>()?).ok()
    }

    fn items<T: Argument, C: FromIterator<T>>(&mut self) -> Option<C> {
        (0..self.parse::<usize>('l')?).map(|_| self.read::<T>()).collect()
    }
}

pub(crate) trait Argument: Sized {
    fn read(words: &mut Words<'_>) -> Option<Self>;
}

macro_rules! argument {
    ($([$($generics:tt)*] $argument:ty, $words:ident => $read:expr;)*) => {
        $(impl<$($generics)*> Argument for $argument {
            fn read($words: &mut Words<'_>) -> Option<Self> {
                $read
            }
        })*
    };
}

// What is borrowed is leaked, which satisfies any lifetime.
argument! {
    [] bool, words => words.parse('b');
    [] char, words => words.text()?.parse().ok();
    [] String, words => words.text();
    [] Box<str>, words => words.text().map(Box::from);
    ['a] &'a str, words => Some(Box::leak(words.read::<Box<str>>()?));
    ['a] Cow<'a, str>, words => words.text().map(Cow::Owned);
    ['a, T: Argument] &'a T, words => Some(Box::leak(words.read::<Box<T>>()?));
    ['a, T: Argument] &'a mut T, words => Some(Box::leak(words.read::<Box<T>>()?));
    ['a, T: Argument] &'a [T], words => Some(Box::leak(words.read::<Box<[T]>>()?));
    ['a, T: Argument] &'a mut [T], words => Some(Box::leak(words.read::<Box<[T]>>()?));
    [T: Argument] Box<T>, words => words.read::<T>().map(Box::new);
    [T: Argument] Box<[T]>, words => words.items::<T, _>();
    [T: Argument] Option<T>, words => Some(words.read::<Vec<T>>()?.pop());
    [T: Argument, const N: usize] [T; N], words => Self::try_from(words.read::<Vec<T>>()?).ok();
    [T: Argument] Vec<T>, words => words.items::<T, _>();
    [T: Argument] VecDeque<T>, words => words.items::<T, _>();
    [T: Argument + Ord] BTreeSet<T>, words => words.items::<T, _>();
    [T: Argument + Hash + Eq] HashSet<T>, words => words.items::<T, _>();
    [K: Argument + Ord, V: Argument] BTreeMap<K, V>, words => words.items::<(K, V), _>();
    [K: Argument + Hash + Eq, V: Argument] HashMap<K, V>, words => words.items::<(K, V), _>();
}

macro_rules! number_arguments {
    ($($number:ident)*) => { argument! { $([] $number, words => words.parse('n');)* } };
}

macro_rules! tuple_arguments {
    ($(($($item:ident $at:tt)*))*) => {
        argument! { $([$($item: Argument),*] ($($item,)*), words => {
            words.parse::<usize>('l').filter(|&count| count == [$($at),*].len())?;
            Some(($(words.read::<$item>()?,)*))
        };)* }
    };
}

for_numbers!(number_arguments);
for_tuples!(tuple_arguments);

// Showing results

/// What a caller can see of a value.
pub(crate) enum Face {
    Plain(Value),
    Displayed(String),
    Debugged(String),
    Hidden,
}

/// Rust calls the method that needs the fewest dereferences among those whose bounds hold. So, on a concrete type,
/// `(&&&&Probe(value)).face()` takes the first of these implementations that applies.
pub(crate) struct Probe<'a, T>(pub(crate) &'a T);

pub(crate) trait HasFace {
    fn face(&self) -> Face;
}

impl<T: Plain> HasFace for &&&Probe<'_, T> {
    fn face(&self) -> Face {
        Face::Plain(T::value(self.0))
    }
}

impl<T: Display> HasFace for &&Probe<'_, T> {
    fn face(&self) -> Face {
        Face::Displayed(self.0.to_string())
    }
}

/// An enum's variants are public. A struct, which shows braces or its own name, may have private fields.
impl<T: Debug> HasFace for &Probe<'_, T> {
    fn face(&self) -> Face {
        let text = format!("{:?}", self.0);
        let mut names = std::any::type_name::<T>().split(|c: char| !c.is_alphanumeric());
        let shows_name = names.any(|name| !name.is_empty() && text.contains(&format!("{}(", name)));
        if shows_name || text.contains('{') { Face::Hidden } else { Face::Debugged(text) }
    }
}

impl<T> HasFace for Probe<'_, T> {
    fn face(&self) -> Face {
        Face::Hidden
    }
}

/// In the same way, `(&&Probe(result)).split()` says whether a result is a `Result`, and gives it as one.
pub(crate) trait Splits<'a, T, E> {
    fn split(&self) -> (bool, Result<&'a T, &'a E>);
}

impl<'a, T, E> Splits<'a, T, E> for &Probe<'a, Result<T, E>> {
    fn split(&self) -> (bool, Result<&'a T, &'a E>) {
        (true, self.0.as_ref())
    }
}

impl<'a, T> Splits<'a, T, ()> for Probe<'a, T> {
    fn split(&self) -> (bool, Result<&'a T, &'a ()>) {
        (false, Ok(self.0))
    }
}

/// As `{:?}` shows it.
fn show(value: &Value) -> String {
    match value {
        Value::Boolean(truth) => truth.to_string(),
        Value::Number(_, text) => text.clone(),
        Value::Text(name, text) if bare(name) == "char" => format!("{:?}", text.chars().next().unwrap()),
        Value::Text(_, text) => format!("{:?}", text),
        Value::List(name, items) => match (bare(name), joined(items.iter().map(show))) {
            ("Option", _) if items.is_empty() => "None".to_string(),
            ("Option", item) => format!("Some({})", item),
            ("tuple", all) => format!("({}{})", all, if items.len() == 1 { "," } else { "" }),
            ("HashSet", all) | ("BTreeSet", all) => format!("{{{}}}", all),
            (_, all) => format!("[{}]", all),
        },
        Value::Map(_, entries) => {
            format!("{{{}}}", joined(entries.iter().map(|(key, item)| format!("{}: {}", show(key), show(item)))))
        }
    }
}

/// Whether `{:?}` always shows it as `show` does.
fn is_ordered(value: &Value) -> bool {
    match value {
        Value::List(name, items) => bare(name) != "HashSet" && items.iter().all(is_ordered),
        Value::Map(name, all) => bare(name) != "HashMap" && all.iter().all(|(_, item)| is_ordered(item)),
        _ => true,
    }
}

/// The arguments that a function may change.
pub(crate) fn snapshot(args: &[&dyn Plain]) -> String {
    joined(args.iter().map(|&arg| show(&arg.value())))
}

pub(crate) fn outcome(is_result: bool, result: Result<Face, Face>, before: String, after: String) -> String {
    let changed = Some(after).filter(|after| *after != before);
    let text_of = |face: &Face| match face {
        Face::Plain(value) => show(value),
        Face::Displayed(text) => format!("<{}>", text),
        Face::Debugged(text) => text.clone(),
        Face::Hidden => "..".to_string(),
    };
    match &result {
        Ok(Face::Hidden) if !is_result => skipped("its result is not a plain value, and has no Display"),
        Ok(face) => {
            let is_literal = matches!(face, Face::Plain(value) if is_ordered(value));
            let text = if is_result { format!("Ok({})", text_of(face)) } else { text_of(face) };
            known("returned", &text, is_literal, changed)
        }
        Err(Face::Displayed(message)) => known("threw", &format!("Err: {}", message), false, changed),
        Err(face) => known("threw", &format!("Err({})", text_of(face)), false, changed),
    }
}
