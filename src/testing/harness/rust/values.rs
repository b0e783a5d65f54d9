// Plain values, and how they are written down. This file, followed by record.rs or replay.rs, becomes a module of the
// project's own crate. So it must compile in every edition, without the standard prelude, and under any lints.
//
// Every build compiles it again for each changed file. So it keeps to plain loops, since each iterator adaptor and
// each collection is compiled anew too, and what few crates need is `#[inline]`, which is compiled only where it is used.

extern crate std;

use self::std::borrow::Cow;
use self::std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use self::std::io::Write;
use self::std::prelude::v1::*;
use self::std::{format, vec};

/// Each `String` before the contents is the value's type, in the words that calls/rust/render.ts reads.
#[derive(Debug)]
pub(crate) enum Value {
    Boolean(bool),
    Number(String, String),
    Text(String, String),
    /// An `Option` is a list of at most one item.
    List(String, Vec<Value>),
    Map(String, Vec<(Value, Value)>),
}

impl Value {
    /// The same value behind a reference or a box.
    #[inline]
    fn behind(mut self, prefix: &str) -> Value {
        match &mut self {
            Value::Boolean(_) => {}
            Value::Number(name, _) | Value::Text(name, _) | Value::List(name, _) | Value::Map(name, _) => {
                *name = format!("{}{}", prefix, name)
            }
        }
        self
    }
}

/// A type without the references and boxes before it.
fn bare(name: &str) -> &str {
    let mut start = name.len();
    while start > 0 && !matches!(name.as_bytes()[start - 1], b'&' | b' ') {
        start -= 1;
    }
    &name[start..]
}

fn joined<T>(mut items: &[T], text_of: fn(&T) -> String) -> String {
    let mut all = String::new();
    while let [item, rest @ ..] = items {
        all.push_str(&text_of(item));
        all.push_str(if rest.is_empty() { "" } else { ", " });
        items = rest;
    }
    all
}

fn json_string(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '"' | '\\' | '\0'..='\x1f' => escaped.push_str(&format!("\\u{:04x}", c as u32)),
            _ => escaped.push(c),
        }
    }
    format!("\"{}\"", escaped)
}

pub(crate) trait Plain {
    fn value(&self) -> Value;
}

fn list<'a, T: Plain + 'a, I: IntoIterator<Item = &'a T>>(name: &str, items: I) -> Value {
    let mut values = Vec::new();
    for item in items {
        values.push(item.value());
    }
    Value::List(name.to_string(), values)
}

fn entries<'a, K: Plain + 'a, V: Plain + 'a, I: IntoIterator<Item = (&'a K, &'a V)>>(name: &str, all: I) -> Value {
    Value::Map(name.to_string(), all.into_iter().map(|(key, item)| (key.value(), item.value())).collect())
}

/// A hash table's order differs from run to run.
#[inline]
fn sorted(mut value: Value) -> Value {
    match &mut value {
        Value::List(_, items) => items.sort_by_cached_key(|item| format!("{:?}", item)),
        Value::Map(_, entries) => entries.sort_by_cached_key(|entry| format!("{:?}", entry.0)),
        _ => {}
    }
    value
}

macro_rules! plain {
    ($([$($generics:tt)*] $plain:ty, $this:ident => $value:expr;)*) => {
        $(impl<$($generics)*> Plain for $plain {
            #[inline]
            fn value(&self) -> Value {
                let $this = self;
                $value
            }
        })*
    };
}

plain! {
    [] bool, this => Value::Boolean(*this);
    [] char, this => Value::Text("char".to_string(), this.to_string());
    [] str, this => Value::Text("str".to_string(), this.to_string());
    [] String, this => Value::Text("String".to_string(), this.clone());
    [] (), _this => Value::List("tuple".to_string(), vec![]);
    ['a, T: Plain + ?Sized] &'a T, this => T::value(this).behind("&");
    ['a, T: Plain + ?Sized] &'a mut T, this => T::value(this).behind("&mut ");
    [T: Plain + ?Sized] Box<T>, this => T::value(this).behind("into ");
    ['a, T: Plain + ToOwned + ?Sized] Cow<'a, T>, this => T::value(this).behind("into &");
    [T: Plain] Option<T>, this => list("Option", this);
    [T: Plain] [T], this => list("slice", this);
    [T: Plain, const N: usize] [T; N], this => list("array", this);
    [T: Plain] Vec<T>, this => list("Vec", this);
    [T: Plain] VecDeque<T>, this => list("VecDeque", this);
    [T: Plain] BTreeSet<T>, this => list("BTreeSet", this);
    [T: Plain, S] HashSet<T, S>, this => sorted(list("HashSet", this));
    [K: Plain, V: Plain] BTreeMap<K, V>, this => entries("BTreeMap", this);
    [K: Plain, V: Plain, S] HashMap<K, V, S>, this => sorted(entries("HashMap", this));
}

macro_rules! for_numbers {
    ($each:ident) => {
        $each! { i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 }
    };
}

macro_rules! for_tuples {
    ($each:ident) => {
        $each! { (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5) }
    };
}

macro_rules! plain_numbers {
    ($($number:ident)*) => {
        plain! { $([] $number, this => Value::Number(stringify!($number).to_string(), format!("{:?}", this));)* }
    };
}

macro_rules! plain_tuples {
    ($(($($item:ident $at:tt)*))*) => {
        plain! { $([$($item: Plain),*] ($($item,)*), this => {
            Value::List("tuple".to_string(), vec![$(this.$at.value()),*])
        };)* }
    };
}

for_numbers!(plain_numbers);
for_tuples!(plain_tuples);
