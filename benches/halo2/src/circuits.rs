//! The circuits that several back ends prove. Zakura has a front end and curves of its own, so each
//! file here is compiled twice.
#![expect(clippy::duplicate_mod, reason = "once for each front end")]

use rand::SeedableRng;
use rand::rngs::StdRng;

/// Witnesses are seeded, so that one back end's proofs can be given to another.
fn seeded() -> StdRng {
    StdRng::seed_from_u64(0)
}

/// A circuit with its witness, and its one instance column.
pub struct Case<Circuit, F> {
    pub k: u32,
    pub circuit: Circuit,
    pub instance: Vec<F>,
}

macro_rules! action_case {
    () => {
        use orchard::circuit::{Circuit, Instance, OrchardCircuitVersion};

        pub const VERSION: OrchardCircuitVersion = OrchardCircuitVersion::PostNu6_3;

        /// A random action, and its statement as Orchard's own functions take it.
        pub fn action_case() -> (super::Case<Circuit, halo2::pasta::Fp>, Instance) {
            let action = action::Action::random(VERSION, &mut super::seeded());
            let case = super::Case {
                k: 11,
                circuit: action.circuit,
                instance: action.column,
            };
            (case, action.statement)
        }
    };
}

/// On Zcash's front end, which is also ours.
#[path = "circuits"]
pub mod zcash {
    use {halo2_gadgets as gadgets, orchard, upstream as halo2};

    #[path = "../../../../halo2_proofs/tests/upstream/action.rs"]
    mod action;
    pub mod lookups;
    pub mod merkle;

    action_case!();
}

#[path = "circuits"]
pub mod zakura {
    use {::zakura as halo2, zakura_gadgets as gadgets, zakura_orchard as orchard};

    #[path = "../../../../halo2_proofs/tests/upstream/action.rs"]
    mod action;
    pub mod lookups;
    pub mod merkle;

    action_case!();
}
