//! The short form of a shader, from which both its HLSL and its IR are written. `shaders.txt` explains it.

use anyhow::{Context, Result, bail};
use dxil::container::{ComponentType, Interpolation};
use dxil::ir::Target;

pub struct Shader<'a> {
    pub name: &'a str,
    pub target: Target,
    pub inputs: Vec<Element<'a>>,
    pub outputs: Vec<(Element<'a>, Recipe)>,
    /// The input that discards the pixel when it is negative.
    pub discard: Option<usize>,
}

pub struct Element<'a> {
    pub semantic: &'a str,
    pub index: u32,
    pub interpolation: Interpolation,
    /// The scalar as HLSL spells it.
    pub scalar: &'a str,
    pub component: ComponentType,
    pub columns: u32,
    pub rows: u32,
}

/// How each scalar of an output is made from the scalars at the same place in inputs, which are given by number.
#[derive(Clone, Copy)]
pub enum Recipe {
    One,
    Copy(usize),
    Product(usize, usize),
    Derivative(usize),
    /// The sine of the second if the first is positive, and else 1.
    Branch(usize, usize),
    /// The sine of the second, taken as often as the first says.
    Loop(usize, usize),
    /// The row of the second that the first names.
    Index(usize, usize),
}

const SCALARS: [(&str, ComponentType); 7] = [
    ("float16_t", ComponentType::F16),
    ("uint16_t", ComponentType::U16),
    ("min16float", ComponentType::F16),
    ("float", ComponentType::F32),
    ("uint", ComponentType::U32),
    ("int", ComponentType::I32),
    ("bool", ComponentType::I1),
];

pub fn parse(text: &str) -> Result<Vec<Shader<'_>>> {
    let mut shaders = Vec::<Shader<'_>>::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (word, rest) = line.trim().split_once(' ').with_context(|| format!("`{line}` is too short"))?;
        match (word, shaders.last_mut()) {
            ("in", Some(shader)) => shader.inputs = rest.split(',').map(element).collect::<Result<_>>()?,
            ("out", Some(shader)) => shader.outputs = rest.split(',').map(output).collect::<Result<_>>()?,
            ("discard", Some(shader)) => shader.discard = Some(rest.parse()?),
            _ => shaders.push(Shader {
                name: rest,
                target: word.parse()?,
                inputs: vec![],
                outputs: vec![],
                discard: None,
            }),
        }
    }
    Ok(shaders)
}

fn output(text: &str) -> Result<(Element<'_>, Recipe)> {
    let (declaration, recipe) = text.split_once(" = ").with_context(|| format!("`{text}` has no recipe"))?;
    let mut words = recipe.split(' ');
    let recipe = match (words.next(), &words.map(str::parse).collect::<Result<Vec<_>, _>>()?[..]) {
        (Some("one"), []) => Recipe::One,
        (Some("copy"), &[a]) => Recipe::Copy(a),
        (Some("ddx"), &[a]) => Recipe::Derivative(a),
        (Some("product"), &[a, b]) => Recipe::Product(a, b),
        (Some("branch"), &[a, b]) => Recipe::Branch(a, b),
        (Some("loop"), &[a, b]) => Recipe::Loop(a, b),
        (Some("index"), &[a, b]) => Recipe::Index(a, b),
        _ => bail!("`{recipe}` is not a recipe"),
    };
    Ok((element(declaration)?, recipe))
}

fn element(text: &str) -> Result<Element<'_>> {
    let mut words = text.trim().rsplitn(3, ' ');
    let (name, ty) = words.next().zip(words.next()).with_context(|| format!("`{text}` is not an element"))?;
    let mode = words.next().unwrap_or("undefined");
    let interpolation =
        *Interpolation::ALL.iter().find(|known| known.name() == mode).context("unknown mode")?;
    let (name, rows) = name.strip_suffix(']').and_then(|name| name.split_once('[')).unwrap_or((name, "1"));
    let semantic = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let &(scalar, component) =
        SCALARS.iter().find(|known| ty.starts_with(known.0)).context("unknown type")?;
    let (index, columns) =
        (name[semantic.len()..].parse().unwrap_or(0), ty[scalar.len()..].parse().unwrap_or(1));
    Ok(Element { semantic, index, interpolation, scalar, component, columns, rows: rows.parse()? })
}

impl Shader<'_> {
    pub fn has_native_16_bit(&self) -> bool {
        let outputs = self.outputs.iter().map(|(element, _)| element);
        self.inputs.iter().chain(outputs).any(|element| element.scalar.ends_with("16_t"))
    }
}

impl Element<'_> {
    /// The row and column of each scalar.
    pub fn places(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| (row, column)))
    }
}
