//! There is no kernel for this architecture, so no engine is ever made.

use super::Words;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kernel {}

macro_rules! dispatch {
    ($(#[$doc:meta])* fn $module:ident::$name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?) => {
        $(#[$doc])*
        #[allow(clippy::too_many_arguments, clippy::ptr_arg, reason = "as the kernels have them")]
        pub(super) fn $name(self, $(_: $type),*) $(-> $result)? {
            match self {}
        }
    };
}
pub(super) use dispatch;

impl Kernel {
    pub(super) fn available() -> Vec<Self> {
        Vec::new()
    }

    pub(super) fn radix_bits(self) -> usize {
        match self {}
    }

    pub(super) fn width(self) -> usize {
        match self {}
    }
}

pub(super) fn stored<F>(_: &[F]) -> &[Words] {
    unreachable!("only an engine reads stored words")
}

pub(super) fn stored_mut<F>(_: &mut [F]) -> &mut [Words] {
    unreachable!("only an engine writes stored words")
}
