//! The circuits that several back ends prove, on Zcash's front end, which is also ours. Zakura's
//! worker compiles `lookups` and `merkle` again, on a front end and curves of its own.

#[path = "../../../halo2_proofs/tests/upstream/action.rs"]
#[expect(
    dead_code,
    reason = "only the tests need Orchard's form of the statement"
)]
mod action;
pub mod lookups;
pub mod merkle;

use halo2_worker::{Case, Workload, seeded};
use orchard::circuit::{Circuit, OrchardCircuitVersion};
// The circuits' names for their front end.
use {::orchard, halo2_gadgets as gadgets, upstream as halo2};

pub fn action_case() -> Case<Circuit, halo2::pasta::Fp> {
    let action = action::Action::random(OrchardCircuitVersion::PostNu6_3, &mut seeded());
    Case {
        k: Workload::Orchard.k(),
        circuit: action.circuit,
        instance: action.column,
    }
}
