//! The commands of a group's keeper.

use std::path::Path;
use std::time::SystemTime;

use ctree_readers::parse_public_key;
use ctree_readers::wording::counted;
use curve_trees::storage::Database;
use curve_trees::{Error, Kind, Shape, Tree};
use serde_json::{Value, json};

use crate::arguments::{Change, Check, Create, ExtractPath};
use crate::files;
use crate::members::{self, MemberFile};
use crate::output::Output;
use crate::report::{Failure, Progress, answer, note, shown};
use crate::tree_file::{self, TreeFile};

pub(crate) fn create(arguments: &Create) -> Result<(), Failure> {
    let (shape, capacity) = match arguments.arity.zip(arguments.depth) {
        Some((arity, depth)) => Shape::new(arity, depth).map(|shape| (shape, shape.capacity()))?,
        None => (Shape::for_capacity(arguments.capacity)?, arguments.capacity),
    };
    let output = Output::public(&arguments.tree, Kind::Tree, arguments.force)?;
    let list = arguments
        .members
        .as_deref()
        .map(|file| members::read(file, 0, capacity));
    let list = list.transpose()?.unwrap_or_default();

    let progress = Progress::new(format!(
        "building a tree of {}",
        counted(list.keys().len(), "member")
    ));
    let build = |file: &Path| {
        let tree = Database::create(file)
            .map_err(Error::from)
            .and_then(|storage| Tree::create(storage, shape, list.keys()));
        tree.map(|tree| facts(&tree))
            .map_err(|error| explain(error, &arguments.tree, &list))
    };
    let mut facts = output.write_with(build, || tree_file::hold(&arguments.tree))?;
    drop(progress);
    note(format!(
        "{} holds {}, with {shape}",
        shown(&arguments.tree),
        counted(list.keys().len(), "member")
    ));
    list.report(&mut facts);
    answer_with_root(facts)
}

pub(crate) fn add(arguments: &Change) -> Result<(), Failure> {
    // The tree is closed again at once, since the list may be slow to come.
    let (taken, capacity) = tree_file::read(&arguments.tree)
        .map(|tree| (tree.len(), tree.root().shape().capacity()))?;
    let list = members::read(&arguments.members, taken, capacity)?;
    change(
        &arguments.tree,
        &list,
        "added",
        |tree| tree.check_add(list.keys()),
        |tree| tree.add(list.keys(), SystemTime::now()),
    )
}

pub(crate) fn remove(arguments: &Change) -> Result<(), Failure> {
    drop(tree_file::read(&arguments.tree)?);
    let list = members::read(&arguments.members, 0, u128::MAX)?;
    change(
        &arguments.tree,
        &list,
        "removed",
        |tree| tree.check_remove(list.keys()),
        |tree| tree.remove(list.keys(), SystemTime::now()),
    )
}

/// Opening a file to write changes its bytes, so a reader looks for faults in the list first.
fn change(
    file: &Path,
    list: &MemberFile,
    verb: &str,
    check: impl Fn(&TreeFile) -> Result<(), Error>,
    apply: impl Fn(&mut TreeFile) -> Result<(), Error>,
) -> Result<(), Failure> {
    let count = counted(list.keys().len(), "member");
    let reader = tree_file::read_before_change(file)?;
    Progress::during(format!("checking {count}"), || check(&reader))
        .map_err(|error| explain(error, file, list))?;
    drop(reader);
    let mut tree = tree_file::write(file)?;
    Progress::during(format!("updating {}", shown(file)), || apply(&mut tree))
        .map_err(|error| explain(error, file, list))?;
    let (mut facts, total) = (facts(&tree), tree.len());
    drop(tree);
    note(format!("{verb} {count}; {} now holds {total}", shown(file)));
    facts[verb] = list.keys().len().into();
    list.report(&mut facts);
    answer_with_root(facts)
}

fn explain(error: Error, tree: &Path, list: &MemberFile) -> Failure {
    match error {
        Error::DuplicateMember { first, second } => list.fault(
            second,
            format!("it is a duplicate of the key on {}", list.place(first)),
        ),
        Error::AlreadyAMember { member } => list.fault(
            member,
            format!(
                "it is a duplicate of a key that is already in {}",
                shown(tree)
            ),
        ),
        Error::NoSuchMember { member } => {
            list.fault(member, format!("it is not a member of {}", shown(tree)))
        }
        other => Failure::in_file(tree, other),
    }
}

fn facts(tree: &TreeFile) -> Value {
    let shape = tree.root().shape();
    json!({
        "root": tree.root().to_string(),
        "members": tree.len(),
        // JSON's readers take nothing past 2^64 − 1, and nor does a tree.
        "capacity": u64::try_from(shape.capacity()).unwrap_or(u64::MAX),
        "arity": shape.arity(),
        "depth": shape.depth(),
        "attributes": shape.attributes(),
        "changes": tree.changes(),
    })
}

fn answer_with_root(facts: Value) -> Result<(), Failure> {
    answer(facts["root"].as_str().unwrap_or_default(), facts.clone())
}

pub(crate) fn check(arguments: &Check) -> Result<(), Failure> {
    let expected = arguments
        .root
        .as_deref()
        .map(files::read_root)
        .transpose()?;
    let file = &arguments.tree;
    let tree = tree_file::read(file)?;
    if expected.is_some_and(|root| root != tree.root()) {
        let cause = format!("it has another root, {}", tree.root());
        return Err(Failure::in_file(file, cause));
    }
    tree_file::check(file, &tree)?;
    note(format!(
        "{} is whole, and holds {} under its root",
        shown(file),
        counted(tree.len() as usize, "member")
    ));
    answer_with_root(facts(&tree))
}

pub(crate) fn info(file: &Path) -> Result<(), Failure> {
    let facts = facts(&tree_file::read(file)?);
    let line = |name: &str| {
        format!(
            "{:<12}{}",
            format!("{name}:"),
            facts[name].to_string().trim_matches('"')
        )
    };
    let lines = [
        "root",
        "members",
        "capacity",
        "arity",
        "depth",
        "attributes",
        "changes",
    ]
    .map(line);
    answer(lines.join("\n"), facts)
}

pub(crate) fn root(file: &Path) -> Result<(), Failure> {
    let root = tree_file::read(file)?.root().to_string();
    answer(&root, json!({ "root": root }))
}

pub(crate) fn path(arguments: &ExtractPath) -> Result<(), Failure> {
    let member = parse_public_key(&arguments.member);
    let member = member.map_err(|error| Failure::input(format!("--member: {error}")))?;
    let output = Output::public(&arguments.out, Kind::Path, arguments.force)?;
    let path = tree_file::read(&arguments.tree)?
        .path(&member)
        .map_err(|error| match error {
            Error::NotAMember => Failure::refusal(format!(
                "the key is not a member of {}",
                shown(&arguments.tree)
            )),
            other => Failure::in_file(&arguments.tree, other),
        })?;
    output.write(&path.to_bytes())?;
    answer_with_root(json!({ "root": path.root().to_string(), "file": shown(&arguments.out) }))
}
