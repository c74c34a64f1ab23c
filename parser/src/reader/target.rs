//! What a module says it is compiled for.

use dxil_ir::{DataLayout, Diagnostic, Form, Result, ShaderModel, SourcePos, Stage, Target, bail};

use super::Reader;
use crate::lexer::{Span, has_opaque_pointers};

impl Reader<'_> {
    pub fn data_layout(&mut self, layout: Span) -> Result<()> {
        self.require_start(layout)?;
        self.module
            .types
            .lay_out(DataLayout::from_text(self.slice(layout)))
            .map_err(|e| e.or_at(layout.pos()))
    }

    /// `dxil-ms-dx`, or `dxil[v1.x]-vendor-shadermodel6.x-stage`. A triple that stops short names no target.
    pub fn triple(&mut self, span: Span) -> Result<()> {
        let triple = self.slice(span);
        if triple == "dxil-ms-dx" {
            self.require_start(span)?;
            if std::mem::replace(&mut self.module.form, Form::Dxil) == Form::Llvm {
                self.module.typed_pointers = !has_opaque_pointers(self.text);
                self.shared.forget_spellings();
            }
            return Ok(());
        }
        let mut parts = triple.split('-');
        if !parts.next().is_some_and(|arch| arch == "dxil" || arch.starts_with("dxilv")) {
            return Err(Diagnostic::new(span.pos(), format!("the target triple `{triple}` is not for DXIL"))
                .with_help("give the front end a triple such as `dxil-pc-shadermodel6.6-compute`"));
        }
        let Some(version) = parts.find_map(|part| part.strip_prefix("shadermodel")) else { return Ok(()) };
        let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
        let (Ok(major), Ok(minor)) = (major.parse(), minor.parse()) else {
            bail!(span.pos(), "`{version}` is not a shader model");
        };
        let model = shader_model(span.pos(), major, minor)?;
        if let Some(name) = parts.next() {
            let Some(stage) = Stage::from_keyword(name) else {
                bail!(span.pos(), "`{name}` is not a shader stage")
            };
            self.module.target = Some(Target { stage, model });
        }
        Ok(())
    }

    fn require_start(&self, definition: Span) -> Result<()> {
        if self.module.functions.len() + self.module.globals.len() > 0 {
            bail!(definition.pos(), "the target must be stated before any global or function");
        }
        Ok(())
    }

    /// DXIL names its target in `!dx.shaderModel`.
    pub(super) fn finish_target(&mut self) -> Result<()> {
        let module = &mut self.module;
        let (Form::Dxil, &[node, ..]) = (module.form, module.named_metadata("dx.shaderModel")) else {
            return Ok(());
        };
        let Some(target) = module.stated_target() else {
            bail!(module.metadata.pos(node), "`!dx.shaderModel` must be like `!{{!\"cs\", i32 6, i32 0}}`");
        };
        shader_model(module.metadata.pos(node), 6, target.model.0.into())?;
        module.target = Some(target);
        module.types.lay_out(module.types.data_layout().in_dxil())
    }
}

fn shader_model(pos: SourcePos, major: u64, minor: u64) -> Result<ShaderModel> {
    match (major, u8::try_from(minor).map(ShaderModel)) {
        (6, Ok(model)) if model <= ShaderModel::LATEST => Ok(model),
        _ => Err(Diagnostic::new(pos, format!("shader model {major}.{minor} is not supported"))
            .with_help(format!("compile for shader model 6.0 to {}", ShaderModel::LATEST))),
    }
}
