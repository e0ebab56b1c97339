//! A group's tree, and the parts of it that provers and verifiers need.

use ctree_readers::{MemberList, blame, parse_public_key};
use curve_trees::{Error, Kind, PublicKey, Shape};
use wasm_bindgen::prelude::*;

use crate::limits::{check_list, check_members, check_path, check_shape, whole_number};

/// A tree in memory, with the root that `ctree tree create` gives for the same list and shape.
#[wasm_bindgen]
pub struct Tree {
    tree: curve_trees::Tree,
    list: MemberList,
}

#[wasm_bindgen]
impl Tree {
    /// Builds the tree of a member list, in any form that `ctree` reads. The default arity of 256
    /// and depth of 4 give a capacity of 2^32.
    #[wasm_bindgen(js_name = fromList)]
    pub fn from_list(file: &[u8], arity: Option<f64>, depth: Option<f64>) -> Result<Tree, JsError> {
        let arity = whole_number("arity", arity.unwrap_or(256.0), Shape::MAX_ARITY)?;
        let depth = whole_number("depth", depth.unwrap_or(4.0), Shape::MAX_DEPTH)?;
        let shape = check_shape(Shape::new(arity, depth)?)?;
        check_list(file)?;
        let list = MemberList::read(file, shape.capacity())?;
        check_members(list.keys().len())?;
        match curve_trees::Tree::new(shape, list.keys()) {
            Ok(tree) => Ok(Self { tree, list }),
            Err(Error::DuplicateMember { first, second }) => Err(JsError::new(&format!(
                "{}: it is a duplicate of the key on {}",
                list.place(second),
                list.place(first)
            ))),
            Err(other) => Err(other.into()),
        }
    }

    /// What verifiers need.
    pub fn root(&self) -> Root {
        Root(self.tree.root())
    }

    /// The members' public keys in hex, in the order of their leaves.
    pub fn members(&self) -> Vec<String> {
        self.list.keys().iter().map(ToString::to_string).collect()
    }

    /// The same keys as `ctpub1…`.
    #[wasm_bindgen(js_name = checkedMembers)]
    pub fn checked_members(&self) -> Vec<String> {
        let keys = self.list.keys().iter();
        keys.map(PublicKey::to_checked_text).collect()
    }

    /// What the list's owner should be told, such as the first lines that were left out. Show them.
    pub fn notes(&self) -> Vec<String> {
        self.list.notes()
    }

    /// Every line that was left out, and might have been meant as a member.
    pub fn skipped(&self) -> Vec<SkippedLine> {
        let lines = self.list.skipped().iter().map(|skipped| SkippedLine {
            line: skipped.line(),
            reason: skipped.reason(),
        });
        lines.collect()
    }

    /// What this member needs to prove. It throws for a key that is not in the tree.
    pub fn path(
        &self,
        #[wasm_bindgen(js_name = publicKey)] public_key: &str,
    ) -> Result<Path, JsError> {
        let member = parse_public_key(public_key)?;
        Ok(Path(self.tree.path(&member)?))
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Tree").field(&self.tree.root()).finish()
    }
}

/// A line of a member list that is not in the tree.
#[wasm_bindgen(getter_with_clone)]
#[derive(Debug)]
pub struct SkippedLine {
    /// Counted from 1.
    #[wasm_bindgen(readonly)]
    pub line: u32,
    /// Why it was left out.
    #[wasm_bindgen(readonly)]
    pub reason: String,
}

/// A tree's top node and its shape.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Root(pub(crate) curve_trees::Root);

#[wasm_bindgen]
impl Root {
    /// Reads a file that holds the word from `toString` or `ctree tree root`.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(file: &[u8]) -> Result<Root, JsError> {
        let root = curve_trees::Root::from_file_bytes(file);
        root.map(Self)
            .map_err(|error| JsError::new(&blame(file, Kind::Root, error)))
    }

    /// The root as one word.
    #[wasm_bindgen(js_name = toString)]
    pub fn word(&self) -> String {
        self.0.to_string()
    }

    /// The most children that a node has.
    #[wasm_bindgen(getter)]
    pub fn arity(&self) -> usize {
        self.0.shape().arity()
    }

    /// The number of levels above the leaves.
    #[wasm_bindgen(getter)]
    pub fn depth(&self) -> usize {
        self.0.shape().depth()
    }
}

/// The nodes above one member's leaf, which is all of a tree that the member needs.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Path(pub(crate) curve_trees::Path);

#[wasm_bindgen]
impl Path {
    /// Reads what `toFile` or `ctree tree path` wrote.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(file: &[u8]) -> Result<Path, JsError> {
        check_path(file)?;
        let path = curve_trees::Path::from_bytes(file);
        path.map(Self)
            .map_err(|error| JsError::new(&blame(file, Kind::Path, error)))
    }

    /// The bytes of the path's file.
    #[wasm_bindgen(js_name = toFile)]
    pub fn to_file(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The root that the path leads to.
    pub fn root(&self) -> Root {
        Root(self.0.root())
    }
}
