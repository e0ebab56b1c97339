//! Answers computed by libff and by the paper's own C++.

use std::path::PathBuf;
use std::{env, fs};

use additive_fft::binary_fields::*;
use additive_fft::{Algorithm, CantorTables, Domain, Plan};
use serde_json::Value;

use crate::ANY_BASIS;

fn element<F: BinaryField>(value: &Value) -> F {
    let mut bytes = hex::decode(value.as_str().unwrap()).unwrap();
    bytes.reverse();
    F::from_bytes(&bytes).unwrap()
}

fn elements<F: BinaryField>(value: &Value) -> Vec<F> {
    value.as_array().unwrap().iter().map(element).collect()
}

fn transform_matches<F: BinaryField>(case: &Value, algorithms: &[Algorithm]) {
    let domain = Domain::<F>::new(&elements(&case["basis"]), element(&case["shift"])).unwrap();
    for &algorithm in algorithms {
        let plan = Plan::with_algorithm(&domain, algorithm).unwrap();
        assert_eq!(
            plan.evaluate(&elements(&case["input"])),
            Ok(elements(&case["output"]))
        );
    }
}

fn field_matches<F: BinaryField>(file: &Value) {
    let field = &file["fields"][F::NAME.to_lowercase()];
    for case in field["arith"].as_array().unwrap() {
        let [a, b, product, inverse] =
            ["a", "b", "a_times_b", "a_inverse"].map(|k| element::<F>(&case[k]));
        assert_eq!((a * b, a.invert()), (product, Some(inverse)));
    }
    transform_matches::<F>(&field["fft_gao_mateer"], &ANY_BASIS);
    if F::BITS > 64 {
        let tables = [
            CantorTables::None,
            CantorTables::General,
            CantorTables::Special,
        ];
        transform_matches::<F>(&field["fft_cantor"], &tables.map(Algorithm::Cantor));
        transform_matches::<F>(&field["fft_lch"], &ANY_BASIS);
        let basis = elements::<F>(&field["cantor_basis_32"]);
        assert!(
            Domain::new(&basis[..30], F::ZERO)
                .unwrap()
                .has_cantor_basis()
        );
    }
}

#[test]
#[ignore = "needs libff-binary-fields.json in the folder that TEST_VECTORS names"]
fn libff_and_the_papers_code_agree() {
    let folder = PathBuf::from(env::var_os("TEST_VECTORS").expect("TEST_VECTORS is not set"));
    let text = fs::read(folder.join("libff-binary-fields.json")).unwrap();
    let file = serde_json::from_slice(&text).unwrap();
    field_matches::<Gf64>(&file);
    field_matches::<Gf128>(&file);
    field_matches::<Gf192>(&file);
    field_matches::<Gf256>(&file);
}
