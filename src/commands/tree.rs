//! The commands of a group's keeper.

use std::path::Path;
use std::time::SystemTime;

use ctree_readers::parse_member;
use ctree_readers::wording::counted;
use curve_trees::storage::Database;
use curve_trees::{Error, KeyCurve, Kind, Shape, Tree, with_key_curve};
use serde_json::{Value, json};

use crate::arguments::{Change, Check, Create, ExtractPath};
use crate::members::{self, MemberFile};
use crate::output::Output;
use crate::report::{Failure, Progress, answer, note, shown};
use crate::root_argument::RootArgument;
use crate::tree_file::{self, Opened, TreeFile};

pub(crate) fn create(arguments: &Create) -> Result<(), Failure> {
    let (shape, capacity) = match arguments.arity.zip(arguments.depth) {
        Some((arity, depth)) => Shape::new(arity, depth).map(|shape| (shape, shape.capacity()))?,
        None => (Shape::for_capacity(arguments.capacity)?, arguments.capacity),
    };
    let shape = (arguments.list.weights.as_ref()).map_or(shape, |_| shape.with_weights());
    let shape = shape.with_attributes(arguments.attributes)?;
    let output = Output::public(&arguments.tree, Kind::Tree, arguments.force)?;
    let mut options = arguments.list.options();
    options.capacity = capacity;
    let list =
        (arguments.members.as_deref()).map(|file| members::read(file, &arguments.list, options));
    let list = list.transpose()?;
    let kind = list.as_ref().map(MemberFile::kind).or(options.keys);

    let (file, list) = (&arguments.tree, list.as_ref());
    let mut facts =
        with_key_curve!(kind.unwrap_or_default(), C => build::<C>(file, &output, shape, list))?;
    facts["skipped"] = json!([]);
    list.inspect(|list| list.report(&mut facts));
    answer_with_root(facts)
}

fn build<C: KeyCurve>(
    name: &Path,
    output: &Output<'_>,
    shape: Shape,
    list: Option<&MemberFile>,
) -> Result<Value, Failure> {
    let keys = list.map_or(&[][..], MemberFile::keys::<C>);
    let count = counted(keys.len(), "member");
    let fill = |file: &Path| {
        let tree = Database::create(file)
            .map_err(Error::from)
            .and_then(|storage| match list.and_then(MemberFile::weighted) {
                Some(leaves) => Tree::create_with_keys(storage, shape, &leaves),
                None => Tree::create_with_keys(storage, shape, keys),
            });
        tree.map(|tree| facts(&tree)).map_err(|error| match list {
            Some(list) => explain(error, name, list),
            None => Failure::in_file(name, error),
        })
    };
    let facts = Progress::during(format!("building a tree of {count}"), || {
        output.write_with(fill, || tree_file::hold(name))
    })?;
    note(format!("{} holds {count}, with {shape}", shown(name)));
    Ok(facts)
}

#[derive(Clone, Copy)]
enum Direction {
    Add,
    Remove,
}

pub(crate) fn add(arguments: &Change) -> Result<(), Failure> {
    let opened = tree_file::open(&arguments.tree)?;
    with_key_curve!(opened.kind, C => change::<C>(arguments, opened, Direction::Add))
}

pub(crate) fn remove(arguments: &Change) -> Result<(), Failure> {
    let opened = tree_file::open(&arguments.tree)?;
    with_key_curve!(opened.kind, C => change::<C>(arguments, opened, Direction::Remove))
}

/// Opening a file to write changes its bytes, so a reader looks for faults in the list first.
fn change<C: KeyCurve>(
    arguments: &Change,
    opened: Opened,
    direction: Direction,
) -> Result<(), Failure> {
    let file = &arguments.tree;
    let list = read_changes(arguments, opened.tree::<C>()?, direction)?;
    let (keys, weighted) = (list.keys::<C>(), list.weighted::<C>());
    let count = counted(keys.len(), "member");

    let reader = tree_file::read_before_change::<C>(file)?;
    let check = || match (direction, &weighted) {
        (Direction::Add, Some(leaves)) => reader.check_add_keys(leaves),
        (Direction::Add, None) => reader.check_add_keys(keys),
        (Direction::Remove, _) => reader.check_remove(keys),
    };
    Progress::during(format!("checking {count}"), check).map_err(|error| match error {
        Error::NoSuchMember { member } => {
            list.fault(member, format!("it is {}", not_a_member(file, &reader)))
        }
        other => explain(other, file, &list),
    })?;
    drop(reader);

    let mut tree = tree_file::write::<C>(file)?;
    let apply = || match (direction, &weighted) {
        (Direction::Add, Some(leaves)) => {
            tree.add_keys(leaves, SystemTime::now()).map(|()| "added")
        }
        (Direction::Add, None) => tree.add_keys(keys, SystemTime::now()).map(|()| "added"),
        (Direction::Remove, _) => tree.remove(keys, SystemTime::now()).map(|()| "removed"),
    };
    let verb = Progress::during(format!("updating {}", shown(file)), apply)
        .map_err(|error| explain(error, file, &list))?;
    let (mut facts, total) = (facts(&tree), tree.len());
    drop(tree);
    note(format!("{verb} {count}; {} now holds {total}", shown(file)));
    facts[verb] = keys.len().into();
    list.report(&mut facts);
    answer_with_root(facts)
}

/// Closes the tree first, since the list may be slow to come.
fn read_changes<C: KeyCurve>(
    arguments: &Change,
    tree: TreeFile<C>,
    direction: Direction,
) -> Result<MemberFile, Failure> {
    let mut options = arguments.list.options();
    if let Some(asked) = options.keys.filter(|&asked| asked != C::KIND) {
        let cause = format!("it holds {} keys, and --keys says {asked}", C::KIND);
        return Err(Failure::in_file(&arguments.tree, cause));
    }
    options.tree = Some(C::KIND);
    if let Direction::Add = direction {
        check_takes_list(arguments, tree.root().shape())?;
        options.taken = tree.len();
        options.capacity = tree.root().shape().capacity();
    }
    drop(tree);
    members::read(&arguments.members, &arguments.list, options)
}

fn check_takes_list(arguments: &Change, shape: Shape) -> Result<(), Failure> {
    let cause = match (shape.has_weights(), &arguments.list.weights) {
        _ if shape.attributes() > 0 => {
            "its members have attributes, so `ctree attributes issue` enrols them"
        }
        (true, None) => "its members have weights; name the list's column of them with --weights",
        (false, Some(_)) => "its members have no weights, so leave --weights out",
        _ => return Ok(()),
    };
    Err(Failure::in_file(&arguments.tree, cause))
}

/// An issuer who gives a member's key must not conclude that they are out.
fn not_a_member<C: KeyCurve>(file: &Path, tree: &TreeFile<C>) -> String {
    let advice = match tree.root().shape().attributes() {
        0 => "",
        _ => {
            ", whose members go by their leaf's name and not by their key; `attributes issue` printed it"
        }
    };
    format!("not a member of {}{advice}", shown(file))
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

pub(super) fn facts<C: KeyCurve>(tree: &TreeFile<C>) -> Value {
    let shape = tree.root().shape();
    json!({
        "root": tree.root().to_string(),
        "keys": C::KIND.to_string(),
        "members": tree.len(),
        // JSON's readers take nothing past 2^64 − 1, and nor does a tree.
        "capacity": u64::try_from(shape.capacity()).unwrap_or(u64::MAX),
        "arity": shape.arity(),
        "depth": shape.depth(),
        "attributes": shape.attributes(),
        "weights": shape.has_weights(),
        "changes": tree.changes(),
    })
}

pub(super) fn answer_with_root(facts: Value) -> Result<(), Failure> {
    answer(facts["root"].as_str().unwrap_or_default(), facts.clone())
}

fn facts_of(file: &Path) -> Result<Value, Failure> {
    let opened = tree_file::open(file)?;
    with_key_curve!(opened.kind, C => Ok(facts(&opened.tree::<C>()?)))
}

pub(crate) fn check(arguments: &Check) -> Result<(), Failure> {
    let expected = arguments
        .root
        .as_deref()
        .map(RootArgument::read)
        .transpose()?;
    let file = &arguments.tree;
    let opened = tree_file::open(file)?;
    with_key_curve!(opened.kind, C => check_against(file, &opened.tree::<C>()?, expected))
}

fn check_against<C: KeyCurve>(
    file: &Path,
    tree: &TreeFile<C>,
    expected: Option<RootArgument>,
) -> Result<(), Failure> {
    if expected.is_some_and(|root| root.word != tree.root().to_string()) {
        let cause = format!("it has another root, {}", tree.root());
        return Err(Failure::in_file(file, cause));
    }
    tree_file::check(file, tree)?;
    note(format!(
        "{} is whole, and holds {} under its root",
        shown(file),
        counted(tree.len() as usize, "member")
    ));
    answer_with_root(facts(tree))
}

pub(crate) fn info(file: &Path) -> Result<(), Failure> {
    let facts = facts_of(file)?;
    let line = |name: &str| {
        format!(
            "{:<12}{}",
            format!("{name}:"),
            facts[name].to_string().trim_matches('"')
        )
    };
    let lines = [
        "root",
        "keys",
        "members",
        "capacity",
        "arity",
        "depth",
        "attributes",
        "weights",
        "changes",
    ]
    .map(line);
    answer(lines.join("\n"), facts)
}

pub(crate) fn root(file: &Path) -> Result<(), Failure> {
    answer_with_root(json!({ "root": facts_of(file)?["root"] }))
}

pub(crate) fn path(arguments: &ExtractPath) -> Result<(), Failure> {
    let opened = tree_file::open(&arguments.tree)?;
    with_key_curve!(opened.kind, C => write_path(arguments, &opened.tree::<C>()?))
}

fn write_path<C: KeyCurve>(arguments: &ExtractPath, tree: &TreeFile<C>) -> Result<(), Failure> {
    let member = parse_member(&arguments.member);
    let member = member.map_err(|error| Failure::input(format!("--member: {error}")))?;
    let output = Output::public(&arguments.out, Kind::Path, arguments.force)?;
    let path = tree.path(&member).map_err(|error| match error {
        Error::NotAMember => Failure::refusal(format!(
            "the key is {}",
            not_a_member(&arguments.tree, tree)
        )),
        other => Failure::in_file(&arguments.tree, other),
    })?;
    output.write(&path.to_bytes())?;
    answer_with_root(json!({ "root": path.root().to_string(), "file": shown(&arguments.out) }))
}
