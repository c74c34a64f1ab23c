//! The inputs that nobody here tuned, which live outside the project.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dxil_naga::Source;

/// The set whose inputs are entry points in WGSL.
pub const WGSL: &str = "wgsl";

#[derive(clap::Args)]
pub struct Corpus {
    /// Take only the inputs whose name, such as run/app-sort/O3.ll, contains one of these
    filters: Vec<String>,
    /// The corpus
    #[arg(long = "corpus", value_name = "FOLDER", default_value_os_t = crate::project_root().join("../shared/corpus"))]
    folder: PathBuf,
}

/// One form of one shader.
#[derive(Clone)]
pub struct Input {
    /// Its path inside the corpus.
    pub name: String,
    /// `run`, whose shaders have expected values, `compile`, or [`WGSL`].
    pub set: &'static str,
    /// Its folder, or its entry point in WGSL.
    pub shader: String,
    /// The file's name, such as `O3.ll`.
    pub form: String,
    pub path: PathBuf,
}

impl Corpus {
    /// The files of IR that pass the filters and `wanted`, sorted.
    pub fn inputs(&self, wanted: impl FnMut(&Input) -> bool) -> Result<Vec<Input>> {
        self.select(self.select(self.all()?)?.into_iter().filter(wanted).collect())
    }

    /// Every file of IR, sorted.
    pub fn all(&self) -> Result<Vec<Input>> {
        let mut inputs = Vec::new();
        for set in ["run", "compile"] {
            for shader in names_in(&self.folder.join(set))? {
                let forms = names_in(&self.folder.join(set).join(&shader))?;
                for form in forms.into_iter().filter(|form| form.ends_with(".ll")) {
                    let name = format!("{set}/{shader}/{form}");
                    inputs.push(Input {
                        path: self.folder.join(&name),
                        name,
                        set,
                        shader: shader.clone(),
                        form,
                    });
                }
            }
        }
        Ok(inputs)
    }

    /// Every entry point in WGSL, sorted.
    pub fn wgsl(&self) -> Result<Vec<Input>> {
        entry_points_in(&self.folder.join(WGSL))
    }

    /// Those of `inputs` that pass the filters, of which there must be some.
    pub fn select(&self, mut inputs: Vec<Input>) -> Result<Vec<Input>> {
        inputs.retain(|input| self.selects(&input.name));
        ensure!(!inputs.is_empty(), "no input in {} matches", self.folder.display());
        Ok(inputs)
    }

    /// The names and bytes of the containers made by DXC that pass the filters, sorted.
    pub fn containers(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let mut containers = Vec::new();
        for stage in names_in(&self.folder.join("dxil"))? {
            for file in names_in(&self.folder.join("dxil").join(&stage))? {
                let name = format!("dxil/{stage}/{file}");
                if self.selects(&name) {
                    containers.push((name.clone(), fs::read(self.folder.join(name))?));
                }
            }
        }
        ensure!(!containers.is_empty(), "no container in {} matches", self.folder.display());
        Ok(containers)
    }

    pub fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

impl Input {
    pub fn text(&self) -> Result<String> {
        fs::read_to_string(&self.path).with_context(|| format!("cannot read {}", self.path.display()))
    }

    /// The inputs, options and expected values of a shader in the `run` set.
    pub fn case_file(&self) -> PathBuf {
        self.path.with_file_name("case.json")
    }
}

/// A file that naga refuses counts as one entry point, so that its failure is seen.
pub fn entry_points_in(folder: &Path) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for file in names_in(folder)? {
        let path = folder.join(&file);
        let entries = match Source::from_wgsl(&fs::read_to_string(&path)?) {
            Ok(source) => source.module().entry_points.iter().map(|entry| entry.name.clone()).collect(),
            Err(_) => vec!["main".to_owned()],
        };
        inputs.extend(entries.into_iter().map(|shader| Input {
            name: format!("{WGSL}/{file} -E {shader}"),
            set: WGSL,
            shader,
            form: file.clone(),
            path: path.clone(),
        }));
    }
    Ok(inputs)
}

pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut names = Vec::new();
    for entry in entries {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    Ok(names)
}
