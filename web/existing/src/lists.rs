//! Reading a list whose kind of key is not known beforehand.

use std::collections::BTreeMap;

use ctree_readers::ListOptions;
use curve_trees::{Shape, Vesta};
use wasm_bindgen::prelude::*;

use crate::kinds::{on_curve, parse_kind};
use crate::shared::limits::{check_list, shape_of};
use crate::shared::tree::duplicate;
use crate::{SkippedLine, Tree};

/// A member list of any kind, even of ctree's own keys among others that were skipped.
#[wasm_bindgen]
#[derive(Debug)]
pub struct KeyList(ctree_readers::KeyList);

impl KeyList {
    fn tree_of(&self, shape: Shape) -> Result<Tree, JsError> {
        let list = &self.0;
        let tree = on_curve!(list.kind(), C => {
            let members = list.keys::<C>().unwrap_or_default();
            Tree::build(shape, members, &|member| list.place(member))
        })?;
        Ok(tree.with_remarks(list.notes(), list.skipped()))
    }
}

#[wasm_bindgen]
impl KeyList {
    /// Reads a list in any form that `ctree` reads. The options are its `--keys` and
    /// `--skip-others`.
    pub fn read(
        file: &[u8],
        #[wasm_bindgen(unchecked_optional_param_type = "KeyKind")] keys: Option<String>,
        #[wasm_bindgen(js_name = skipOthers, unchecked_optional_param_type = "boolean")]
        skip_others: Option<bool>,
    ) -> Result<KeyList, JsError> {
        let mut options = ListOptions::default();
        options.keys = keys.as_deref().map(parse_kind).transpose()?;
        options.skip_others = skip_others.unwrap_or_default();
        check_list(file)?;
        let list = ctree_readers::KeyList::read(file, options, &mut |_| ())?;
        Ok(Self(list))
    }

    /// The kind of every key.
    #[wasm_bindgen(getter, unchecked_return_type = "KeyKind")]
    pub fn kind(&self) -> String {
        self.0.kind().to_string()
    }

    /// Builds the tree, unless the keys are ctree's own. The default arity of 256 and depth of 4
    /// give a capacity of 2^32.
    pub fn tree(&self, arity: Option<f64>, depth: Option<f64>) -> Result<Tree, JsError> {
        self.tree_of(shape_of(arity, depth)?)
    }

    /// The keys in hex if they are ctree's own, for the main module to build their tree. A repeat is
    /// refused here, where its line is known.
    #[wasm_bindgen(js_name = ownKeys)]
    pub fn own_keys(&self) -> Result<Vec<String>, JsError> {
        let keys = self.0.keys::<Vesta>().unwrap_or_default();
        let mut seen = BTreeMap::new();
        for (second, key) in keys.iter().enumerate() {
            if let Some(first) = seen.insert(key.to_bytes(), second) {
                return Err(duplicate(first, second, &|member| self.0.place(member)));
            }
        }
        Ok(keys.iter().map(ToString::to_string).collect())
    }

    /// As a tree's `notes`.
    pub fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    /// As a tree's `skipped`.
    pub fn skipped(&self) -> Vec<SkippedLine> {
        self.0.skipped().iter().map(SkippedLine::of).collect()
    }
}

#[wasm_bindgen]
impl Tree {
    /// `KeyList.read` and `tree` in one step.
    #[wasm_bindgen(js_name = fromList)]
    pub fn from_list(
        file: &[u8],
        arity: Option<f64>,
        depth: Option<f64>,
        #[wasm_bindgen(unchecked_optional_param_type = "KeyKind")] keys: Option<String>,
        #[wasm_bindgen(js_name = skipOthers, unchecked_optional_param_type = "boolean")]
        skip_others: Option<bool>,
    ) -> Result<Tree, JsError> {
        let shape = shape_of(arity, depth)?;
        KeyList::read(file, keys, skip_others)?.tree_of(shape)
    }
}
