//! Reading a list of ctree's own keys.

use ctree_readers::MemberList;
use wasm_bindgen::prelude::*;

use crate::Tree;
use crate::shared::limits::{check_list, shape_of};

#[wasm_bindgen]
impl Tree {
    /// Builds the tree of a member list, in any form that `ctree` reads. The default arity of 256
    /// and depth of 4 give a capacity of 2^32.
    #[wasm_bindgen(js_name = fromList)]
    pub fn from_list(file: &[u8], arity: Option<f64>, depth: Option<f64>) -> Result<Tree, JsError> {
        let shape = shape_of(arity, depth)?;
        check_list(file)?;
        let list = MemberList::read(file, shape.capacity())?;
        let tree = Self::build(shape, list.keys(), &|member| list.place(member))?;
        Ok(tree.with_remarks(list.notes(), list.skipped()))
    }
}
