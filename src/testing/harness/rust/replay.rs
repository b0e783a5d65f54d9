// Makes calls to a file's functions. It follows values.rs in one module, and the other side is compiled-calls.ts.

use self::std::convert::TryFrom;
use self::std::fmt::{Debug, Display};
use self::std::hash::Hash;
use self::std::iter::FromIterator;
use self::std::time::{Duration, Instant};

const MARK: &str = "\nproofmark-outcome:";
const LONGEST_TEXT: usize = 2000;
// A result that rests on the order of a hash table often comes out the same twice, so a quick call is made many times.
const MOST_REPEATS: usize = 12;
const REPEAT_FOR: Duration = Duration::from_millis(10);
/// After so many steady calls in a row, the rest are made once. Those that show a difference are tried again in a
/// new process, and there are fewer of them than this.
const ENOUGH_STEADY: usize = 100;

/// Calls a function once for each line of the input. `call` gives nothing if the arguments do not fit.
pub(crate) fn serve(call: fn(&mut Words<'_>) -> Option<String>) {
    let mut input = String::new();
    while matches!(std::io::stdin().read_line(&mut input), Ok(size) if size > 0) {}
    std::panic::set_hook(Box::new(|_| {}));
    let print = |text: &str| assert!(std::io::stdout().write_all(format!("{}{}\n", MARK, text).as_bytes()).is_ok());
    print("");
    let mut lines = input.as_str();
    let mut steady = 0;
    while !lines.is_empty() {
        let line = take_until(b'\n', &mut lines);
        let start = Instant::now();
        let first = attempt(call, line);
        let mut repeats = if steady < ENOUGH_STEADY { 1 } else { MOST_REPEATS };
        steady += 1;
        while steady > 0 && repeats < MOST_REPEATS && start.elapsed() < REPEAT_FOR {
            steady = if attempt(call, line) == first { steady } else { 0 };
            repeats += 1;
        }
        print(&if steady > 0 { first } else { skipped("its results do not repeat") });
    }
}

/// Takes the text before a separator, and the separator, off `rest`.
fn take_until<'a>(separator: u8, rest: &mut &'a str) -> &'a str {
    let (all, bytes) = (*rest, rest.as_bytes());
    let mut end = 0;
    while end < bytes.len() && bytes[end] != separator {
        end += 1;
    }
    *rest = if end < all.len() { &all[end + 1..] } else { "" };
    &all[..end]
}

fn attempt(call: fn(&mut Words<'_>) -> Option<String>, line: &str) -> String {
    match std::panic::catch_unwind(|| call(&mut Words(line))) {
        Ok(Some(outcome)) => outcome,
        Ok(None) => skipped("the arguments do not fit its parameters"),
        Err(cause) => {
            let message = match (cause.downcast_ref::<String>(), cause.downcast_ref::<&str>()) {
                (Some(formatted), _) => formatted,
                (_, Some(&literal)) => literal,
                _ => "",
            };
            known("threw", &format!("panic: {}", message), false, None)
        }
    }
}

fn skipped(reason: &str) -> String {
    format!("{{\"kind\":\"skipped\",\"reason\":\"{}\"}}", reason)
}

fn known(kind: &str, text: &str, is_literal: bool, changed: Option<String>) -> String {
    let literal = if is_literal && text.len() <= LONGEST_TEXT { ",\"isLiteral\":true" } else { "" };
    let changed = match changed {
        Some(text) => format!(",\"changed\":{}", clipped(&text)),
        None => String::new(),
    };
    format!("{{\"kind\":\"{}\",\"text\":{}{}{}}}", kind, clipped(text), literal, changed)
}

/// As JSON, with a checksum in place of the end of a long text.
fn clipped(text: &str) -> String {
    let mut start = String::new();
    let (mut length, mut checksum) = (0, 0xcbf2_9ce4_8422_2325_u64);
    for c in text.chars() {
        if length < LONGEST_TEXT {
            start.push(c);
        }
        length += 1;
        // FNV-1a.
        checksum = (checksum ^ c as u64).wrapping_mul(0x100_0000_01b3);
    }
    json_string(&if length > LONGEST_TEXT { format!("{}… (checksum {:x})", start, checksum) } else { start })
}

// Reading arguments

/// Each word is a letter for its kind, and then a number, a string in hexadecimal, or how many items follow.
pub(crate) struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    pub(crate) fn read<T: Argument>(&mut self) -> Option<T> {
        T::read(self)
    }

    pub(crate) fn end(&mut self) -> Option<()> {
        if self.0.is_empty() { Some(()) } else { None }
    }

    fn next(&mut self, kind: char) -> Option<&'a str> {
        let word = take_until(b' ', &mut self.0);
        if !word.is_empty() && word.as_bytes()[0] == kind as u8 { Some(&word[1..]) } else { None }
    }

    fn parse<T: std::str::FromStr>(&mut self, kind: char) -> Option<T> {
        self.next(kind)?.parse().ok()
    }

    fn text(&mut self) -> Option<String> {
        let digit = |hex: u8| if hex <= b'9' { hex - b'0' } else { hex - b'a' + 10 };
        let (mut hex, mut bytes) = (self.next('s')?.as_bytes(), Vec::new());
        while let [high, low, rest @ ..] = hex {
            bytes.push(16 * digit(*high) + digit(*low));
            hex = rest;
        }
        String::from_utf8(bytes).ok()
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
            #[inline]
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
    ['a] &'a str, words => Some(Box::leak(Box::new(words.text()?)).as_str());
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
        debugged(format!("{:?}", self.0), std::any::type_name::<T>())
    }
}

#[inline]
fn debugged(text: String, type_name: &str) -> Face {
    let mut names = type_name.split(|c: char| !c.is_alphanumeric());
    let shows_name = names.any(|name| !name.is_empty() && text.contains(&format!("{}(", name)));
    if shows_name || text.contains('{') { Face::Hidden } else { Face::Debugged(text) }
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
        Value::List(name, items) => match (bare(name), joined(items, show)) {
            ("Option", _) if items.is_empty() => "None".to_string(),
            ("Option", item) => format!("Some({})", item),
            ("tuple", all) => format!("({}{})", all, if items.len() == 1 { "," } else { "" }),
            ("HashSet", all) | ("BTreeSet", all) => format!("{{{}}}", all),
            (_, all) => format!("[{}]", all),
        },
        Value::Map(_, entries) => {
            format!("{{{}}}", joined(entries, |(key, item)| format!("{}: {}", show(key), show(item))))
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
    joined(args, |&arg| show(&arg.value()))
}

pub(crate) fn outcome(is_result: bool, result: Result<Face, Face>, before: String, after: String) -> String {
    let changed = if after == before { None } else { Some(after) };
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
