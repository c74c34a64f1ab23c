//! A [`Case`] written in the comments at the top of a shader's source.
//!
//! ```text
//! // groups: 2 1 1
//! // override: gain=1.5
//! // b0,255: 2 1 1          a constant buffer in register 0 of space 255
//! // t0: 1 -2 0x30 4.5      a byte address buffer, as words: integers and floats
//! // t4[1]: 7l 2.5d         the second buffer of an array; 64-bit integers and floats
//! // u1: 0*8                eight zeros
//! // u1 = 1 2 _ 4           what it must hold afterwards; `~` in place of `=` allows floats a little error
//! ```
//!
//! Lines for one buffer add to each other. A buffer with no contents starts as filler, which `_` expects.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use crate::case::{Bytes, Case, Check, Format, Kind, Resource, Rule};

const FILLER: u32 = 0x5a5a_5a5a;
const FLOAT_ERROR: f64 = 1e-3;

/// What a shader's comments state.
#[derive(Clone, Debug)]
pub struct Annotated {
    /// The dispatch and its buffers.
    pub case: Case,
    /// The values of its overrides.
    pub overrides: BTreeMap<String, f64>,
}

impl Annotated {
    /// Reads the comments that start `source`, after the first, which says what it shows.
    pub fn read(source: &str) -> Result<Self> {
        let mut annotated = Self { case: Case::empty(), overrides: BTreeMap::new() };
        for line in source.lines().skip(1).map_while(|line| line.strip_prefix("// ")) {
            annotated.add(line).with_context(|| format!("in `{line}`"))?;
        }
        let Case { resources, checks, .. } = &mut annotated.case;
        for check in checks.iter() {
            if resources.iter().all(|resource| resource.name != check.resource) {
                let filler = FILLER.to_le_bytes().repeat(check.expected[0].0.len() / 4);
                resources.push(Resource { elements: vec![Bytes(filler)], ..resource(&check.resource)? });
            }
        }
        anyhow::ensure!(!checks.is_empty(), "the comments expect nothing");
        Ok(annotated)
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let split = line.find([':', '=', '~']).context("there is no `:`, `=` or `~`")?;
        let (name, mark, words) =
            (line[..split].trim(), &line[split..=split], line[split + 1..].split_whitespace());
        let (name, element) = name.trim_end_matches(']').split_once('[').unwrap_or((name, "0"));
        let buffers = match (name, mark) {
            ("groups", _) => {
                self.case.groups = words.map(str::parse).collect::<Result<Vec<_>, _>>()?[..].try_into()?;
                return Ok(());
            }
            ("override", _) => {
                for (key, value) in words.filter_map(|word| word.split_once('=')) {
                    self.overrides.insert(key.into(), value.parse()?);
                }
                return Ok(());
            }
            (_, ":") => {
                &mut find_or_add(&mut self.case.resources, |it| it.name == name, resource(name)?).elements
            }
            _ => {
                &mut find_or_add(&mut self.case.checks, |it| it.resource == name, check(name, mark)).expected
            }
        };
        let element: usize = element.parse()?;
        buffers.resize(buffers.len().max(element + 1), Bytes(Vec::new()));
        for word in words {
            let (word, times) = word.split_once('*').unwrap_or((word, "1"));
            buffers[element].0.extend(bytes(word)?.repeat(times.parse()?));
        }
        Ok(())
    }
}

fn find_or_add<T>(items: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: T) -> &mut T {
    match items.iter().position(is_it) {
        Some(index) => &mut items[index],
        None => items.push_mut(new),
    }
}

fn resource(name: &str) -> Result<Resource> {
    let (register, space) = name.split_once(',').unwrap_or((name, "0"));
    let kind = match register.get(..1) {
        Some("b") => Kind::ConstantBuffer,
        Some("t") => Kind::ByteAddressBuffer,
        Some("u") => Kind::RWByteAddressBuffer,
        _ => bail!("`{name}` is not a register"),
    };
    Ok(Resource {
        name: name.into(),
        kind,
        register: register[1..].parse()?,
        space: space.parse()?,
        format: Format("Hex32".into()),
        channels: 1,
        has_counter: false,
        elements: Vec::new(),
    })
}

fn check(name: &str, mark: &str) -> Check {
    let (rule, tolerance, format) =
        if mark == "~" { (Rule::Epsilon, FLOAT_ERROR, "Float32") } else { (Rule::Exact, 0.0, "Hex32") };
    Check { resource: name.into(), rule, tolerance, format: Format(format.into()), expected: Vec::new() }
}

fn bytes(word: &str) -> Result<Vec<u8>> {
    Ok(match word {
        "_" => FILLER.to_le_bytes().into(),
        _ if let Some(digits) = word.strip_prefix("0x") => {
            u32::from_str_radix(digits, 16)?.to_le_bytes().into()
        }
        _ if let Some(number) = word.strip_suffix('l') => number.parse::<i64>()?.to_le_bytes().into(),
        _ if let Some(number) = word.strip_suffix('d') => number.parse::<f64>()?.to_le_bytes().into(),
        _ if word.contains('.') => word.parse::<f32>()?.to_le_bytes().into(),
        _ => word.parse::<i32>()?.to_le_bytes().into(),
    })
}
