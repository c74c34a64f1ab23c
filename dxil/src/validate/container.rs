//! A whole container: its digest, its hash, and the agreement of its parts with its module.

use dxil_container::{
    Container, Part, PartName, PipelineState, Program, RootSignature, ShaderHash, SignaturePart, Signing,
    Subobject,
};
use dxil_ir::*;
use dxil_passes::shader::ShaderInfo;

use super::copied::root_signature;
use super::{Rigour, check};
use crate::{Error, bitcode, parts};

const DIGEST_OFFSET: usize = 4;
const HASH_BYTES: usize = 20;

/// Checks a container from any compiler. Says whether it is [`Signing::Signed`] or [`Signing::Unsigned`].
///
/// # Errors
/// It is corrupt, it breaks a rule of DXIL, or its digest is wrong. The error has a byte offset.
pub fn container(bytes: &[u8]) -> Result<Signing, Error> {
    match contents(bytes)?.signing() {
        Signing::Wrong => Err(Diagnostic::new(SourcePos::new(DIGEST_OFFSET), "the digest is wrong")
            .with_help("the container has changed since it was signed; `dxilc sign` signs it again")
            .into()),
        signing => Ok(signing),
    }
}

/// Validates a container, whatever its digest says, and then gives it the right one. Nothing else changes.
///
/// # Errors
/// It is corrupt or breaks a rule of DXIL, and is left as it was.
pub fn sign(bytes: &mut [u8]) -> Result<(), Error> {
    contents(bytes)?;
    dxil_container::sign(bytes);
    Ok(())
}

fn contents(bytes: &[u8]) -> Result<Container<'_>, Error> {
    let container = Container::parse(bytes)?;
    let program = container.program()?;
    let (module, objection) = bitcode::read_to_validate(program.bitcode, program.bitcode_offset)?;
    let in_bitcode = |error: Diagnostic| error.or_at(SourcePos::new(program.bitcode_offset));
    let mut shader = ShaderInfo::read(&module).map_err(in_bitcode)?;
    check(&module, &shader, Rigour::Validator).map_err(in_bitcode)?;
    objection.map_or(Ok(()), Err)?;

    // A library may go without its features.
    for name in
        parts::names(&shader).filter(|&name| name != PartName::FEATURES || shader.sole_entry().is_some())
    {
        container.require(name)?;
    }
    // There are few kinds of part, so a long list is refused before this takes long.
    for (index, &part) in container.parts().iter().enumerate() {
        let (name, pos) = (part.name, SourcePos::new(part.offset));
        if container.parts()[..index].iter().any(|earlier| earlier.name == name) {
            bail!(pos, "the container has two {name} parts");
        }
        match (name, shader.sole_entry()) {
            (PartName::PROGRAM | PartName::DEBUG_PROGRAM | PartName::REFLECTION, _) => {}
            (PartName::HASH, _) => hash(part, &program, &container)?,
            (PartName::ROOT_SIGNATURE, Some(_)) => {
                root_signature(&RootSignature::parse(part)?, &module, &shader)
                    .map_err(|error| error.or_at(pos))?
            }
            (PartName::PIPELINE_STATE, Some(_)) => pipeline_state(part, &module, &shader)?,
            (PartName::RUNTIME_DATA, None) => {
                shader.subobjects = Subobject::parse_all(part)?;
                agreement(part, &derive(name, &module, &shader))?;
            }
            (PartName::FEATURES, _) => agreement(part, &derive(name, &module, &shader))?,
            (PartName::INPUTS | PartName::OUTPUTS, Some(_)) => signature(part, &module, &shader)?,
            (PartName::PATCH_CONSTANTS, _)
                if matches!(shader.target.stage, Stage::Hull | Stage::Domain | Stage::Mesh) =>
            {
                signature(part, &module, &shader)?;
            }
            // The name of the debug file, the application's own data, old reflection.
            _ if matches!(&name.0, b"ILDN" | b"PRIV" | b"RDEF") => {}
            (_, None) if name.0 == *b"VERS" => compiler_version(part)?,
            _ => bail!(pos, "a {name} part has no place in a container for {}", shader.target),
        }
    }
    Ok(container)
}

fn derive(name: PartName, module: &Module, shader: &ShaderInfo) -> Vec<u8> {
    let mut data = Vec::with_capacity(256);
    parts::write(name, module, shader, &mut data);
    data
}

fn agreement(part: Part<'_>, derived: &[u8]) -> Result<()> {
    if part.data == derived {
        return Ok(());
    }
    let same = part.data.iter().zip(derived).take_while(|(stated, derived)| stated == derived).count();
    let message = format!("the {} part does not agree with the module", part.name);
    Err(Diagnostic::new(SourcePos::new(part.offset + same), message)
        .with_help("`dxilc dis` and then `dxilc asm` derive it anew"))
}

/// DXC's builds for Windows and Linux put the parameters of one register in different orders.
fn signature(part: Part<'_>, module: &Module, shader: &ShaderInfo) -> Result<()> {
    let derived = derive(part.name, module, shader);
    agreement(part, &derived).or_else(|error| {
        match [part, Part::new(part.name, &derived)].map(SignaturePart::parse) {
            [Ok(stated), Ok(ours)] if stated != ours && stated.is_equivalent(&ours) => Ok(()),
            _ => Err(error),
        }
    })
}

fn pipeline_state(part: Part<'_>, module: &Module, shader: &ShaderInfo) -> Result<()> {
    // It may have the layout of an earlier validator than the module names.
    let agrees_for = |validator| {
        validator < shader.validator
            && derive(part.name, module, &ShaderInfo { validator, ..shader.clone() }) == part.data
    };
    let derived = derive(part.name, module, shader);
    agreement(part, &derived).or_else(|error| {
        let is_excused = [(1, 7), (1, 5), (1, 0)].into_iter().any(agrees_for)
            || agrees_where_defined(part, &derived, module, shader);
        if is_excused { Ok(()) } else { Err(error) }
    })
}

/// Where the metadata has too few semantic indices or dependencies, DXC takes what follows them in its memory.
fn agrees_where_defined(part: Part<'_>, derived: &[u8], module: &Module, shader: &ShaderInfo) -> bool {
    let Some(entry) = shader.sole_entry() else { return false };
    if entry.interface.signatures().into_iter().flatten().any(|element| element.odd_rows.is_some()) {
        // The first word is the size of a fixed record, which counts the registers.
        let fixed = derived.first_chunk().map_or(0, |&size| 4 + u32::from_le_bytes(size) as usize);
        return part.data.get(..fixed) == derived.get(..fixed);
    }
    let rest = |part| {
        Ok::<_, dxil_container::Error>(PipelineState {
            dependencies: Vec::new(),
            ..PipelineState::parse(part)?
        })
    };
    !parts::pipeline_source(module, shader, entry).has_fitting_view_id_state()
        && rest(part) == rest(Part::new(part.name, derived))
}

fn hash(part: Part<'_>, program: &Program<'_>, container: &Container<'_>) -> Result<(), Error> {
    let (stated, pos) = (ShaderHash::parse(part)?, SourcePos::new(part.offset));
    if part.data.len() != HASH_BYTES {
        bail!(pos, "the HASH part has {} bytes, not {HASH_BYTES}", part.data.len());
    }
    let covered = match container.part(PartName::DEBUG_PROGRAM) {
        _ if !stated.includes_source => program.bitcode,
        Some(debug) => Program::parse(debug)?.bitcode,
        // What it covers is in a separate debug file.
        None => return Ok(()),
    };
    if ShaderHash::of(covered).md5 != stated.md5 {
        bail!(pos, "the HASH part is not the hash of the bitcode");
    }
    Ok(())
}

/// Three words, then the size of up to two zero-ended strings, then those, padded to a word.
fn compiler_version(part: Part<'_>) -> Result<()> {
    let is_well_formed =
        part.data.get(12..).and_then(<[u8]>::split_first_chunk).is_some_and(|(&size, rest)| {
            rest.split_at_checked(u32::from_le_bytes(size) as usize).is_some_and(|(strings, padding)| {
                strings.split_inclusive(|&byte| byte == 0).count() <= 2
                    && strings.last().into_iter().chain(padding).all(|&byte| byte == 0)
                    && rest.len() == strings.len().next_multiple_of(4)
            })
        });
    if !is_well_formed {
        bail!(SourcePos::new(part.offset), "the VERS part is malformed");
    }
    Ok(())
}
