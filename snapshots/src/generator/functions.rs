//! The entry point, the functions that it calls, and the calls.

use std::fmt::Write;

use super::types::{I32, Region, Ty, Val, list};
use super::{Function, Generator};

#[derive(Clone)]
pub struct Helper {
    name: String,
    result: Ty,
    params: Vec<Ty>,
}

impl Generator {
    fn begin_function(&mut self, result: Option<Ty>, params: &[Val]) {
        let scope = self.variables.iter().chain(params).map(|value| (value.clone(), true)).collect();
        self.function = Function { block: "entry".into(), scope, result, ..Function::default() };
        self.enter_convergence("entry");
    }

    /// Makes the token of the function or of a loop.
    pub(super) fn enter_convergence(&mut self, kind: &str) {
        let token =
            self.convergent(&Ty::Other("token".into()), &format!("experimental.convergence.{kind}"), &[]);
        self.function.token = Some(token.name);
    }

    fn end_function(&mut self, head: &str) {
        let Function { allocas, text, .. } = &self.function;
        _ = writeln!(self.definitions, "define {head} {{\nentry:\n{allocas}{text}}}\n");
    }

    pub(super) fn define_helper(&mut self) {
        let result = if self.one_in(4) { self.stored_type(1) } else { self.int_type() };
        let mut params = vec![I32];
        for _ in 0..self.random.u32(..4) {
            params.push(match self.random.u32(..5) {
                0 => Ty::Handle(self.element.clone().into(), self.pick(&[Region::Input, Region::Output])),
                1 | 2 => self.stored_type(2).pointer(Region::Private),
                _ => self.native_type(),
            });
        }
        let values: Vec<Val> = params.iter().map(|ty| Val::new(ty, self.fresh("%p"))).collect();
        self.begin_function(Some(result.clone()), &values);
        self.statements(2, 10);
        self.return_value(0);
        let name = self.fresh("helper");
        self.end_function(&format!("internal {result} @{name}({}) convergent", list(&values)));
        self.helpers.push(Helper { name, result, params });
    }

    /// Returns from a helper, with the scope from `start` on in the checksum.
    pub(super) fn return_value(&mut self, start: usize) {
        let ty = self.function.result.clone().expect("only a helper returns a value");
        let value = self.operand(&ty);
        self.close_scope(start);
        line!(self, "ret {value}");
    }

    pub(super) fn define_main(&mut self) {
        self.begin_function(None, &[]);
        self.read_seeds();
        self.initialise_shared();
        self.statements(3, 30);
        self.exchange_statement();
        self.function
            .scope
            .iter_mut()
            .for_each(|(value, used)| *used &= !matches!(value.ty, Ty::Pointer(..)));
        self.close_scope(0);
        let (sum, thread) = (self.load(&Val::new(&I32.pointer(Region::Private), "@sum")), self.thread());
        let place = self.sum_at(&thread);
        self.store(&sum, &place);
        line!(self, "ret void");
        self.end_function("void @main() #0");
    }

    pub(super) fn call_statement(&mut self) {
        let may_call = self.function.token.is_some() && self.function.loops.len() < 2;
        let Some(helper) = self.random.choice(&self.helpers).filter(|_| may_call).cloned() else { return };
        let args: Vec<Val> = helper.params.iter().map(|ty| self.argument(ty)).collect();
        let result =
            self.call(&helper.result, &helper.name, &Vec::from_iter(&args), self.function.token.clone());
        self.keep(result);
    }

    fn argument(&mut self, ty: &Ty) -> Val {
        while self.peek(|known| known == ty).is_none() {
            match ty {
                Ty::Pointer(target, _) => _ = self.define_local(target),
                Ty::Handle(..) => self.handle_statement(),
                _ => break,
            }
        }
        self.operand(ty)
    }
}
