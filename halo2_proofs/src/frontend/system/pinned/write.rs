//! Writes the pinned text through `Debug`'s builders, so that `{:#?}` matches upstream too.

use std::collections::HashMap;
use std::fmt::{self, Debug, from_fn};

use ff::Field;
use upstream::poly::Rotation;

use crate::frontend::expression::{Expr, Leaf, Node, Poly, Query};
use crate::frontend::system::{Lookup, System};

/// Each query's position among those of its column type.
type QueryIndices = HashMap<Query, usize>;

impl<F: Field> System<F> {
    pub(crate) fn pinned(&self) -> impl Debug {
        from_fn(|f| {
            let lists = [
                &self.advice_queries,
                &self.instance_queries,
                &self.fixed_queries,
            ];
            let indices = lists.iter().flat_map(|list| list.iter().copied().zip(0..));
            let indices: &QueryIndices = &indices.collect();
            let permutation = from_fn(|f| {
                let columns = list(&self.permutation, column);
                f.debug_struct("Argument")
                    .field("columns", &columns)
                    .finish()
            });
            f.debug_struct("PinnedConstraintSystem")
                .field("num_fixed_columns", &self.fixed_columns)
                .field("num_advice_columns", &self.advice_columns)
                .field("num_instance_columns", &self.instance_columns)
                .field("num_selectors", &self.selectors)
                .field("gates", &list(&self.gates, |e| expression(e, indices)))
                .field("advice_queries", &list(&self.advice_queries, query))
                .field("instance_queries", &list(&self.instance_queries, query))
                .field("fixed_queries", &list(&self.fixed_queries, query))
                .field("permutation", &permutation)
                .field("lookups", &list(&self.lookups, |l| lookup(l, indices)))
                .field("constants", &list(&self.constants, column))
                .field("minimum_degree", &self.minimum_degree)
                .finish()
        })
    }
}

fn list<'a, T, D: Debug>(items: &'a [T], show: impl Fn(&'a T) -> D) -> impl Debug {
    from_fn(move |f| f.debug_list().entries(items.iter().map(&show)).finish())
}

fn lookup<F: Field>(lookup: &Lookup<F>, indices: &QueryIndices) -> impl Debug {
    from_fn(move |f| {
        let show = |e| expression(e, indices);
        f.debug_struct("Argument")
            .field("input_expressions", &list(&lookup.inputs, show))
            .field("table_expressions", &list(&lookup.tables, show))
            .finish()
    })
}

fn query(query: &Query) -> impl Debug {
    (column(&query.poly), Rotation(query.rotation))
}

fn column(poly: &Poly) -> impl Debug {
    let (kind, index) = column_parts(*poly);
    from_fn(move |f| {
        f.debug_struct("Column")
            .field("index", &index)
            .field("column_type", &format_args!("{kind}"))
            .finish()
    })
}

fn column_parts(poly: Poly) -> (&'static str, usize) {
    match poly {
        Poly::Advice(index) => ("Advice", index),
        Poly::Fixed(index) => ("Fixed", index),
        Poly::Instance(index) => ("Instance", index),
        _ => unreachable!("a constraint system mentions only its own columns"),
    }
}

/// Keeps its own stack, since a key file chooses the depth.
fn expression<F: Field>(expr: &Expr<F>, indices: &QueryIndices) -> impl Debug {
    from_fn(move |f| {
        // The operators whose bracket is open, and whether each still needs a second operand.
        let mut open = Vec::new();
        for node in &expr.0 {
            let (name, is_binary) = match node {
                Node::Negated(()) => ("Negated(", false),
                Node::Scaled(..) => ("Scaled(", false),
                Node::Sum(..) => ("Sum(", true),
                Node::Product(..) => ("Product(", true),
                Node::Leaf(value) => {
                    indented(f, &from_fn(|f| leaf(f, value, indices)), open.len())?;
                    close(f, &mut open)?;
                    continue;
                }
            };
            open.push((node, is_binary));
            f.write_str(name)?;
            line_break(f, "", "", open.len())?;
        }
        Ok(())
    })
}

/// After an operand, closes every operator that it completes.
fn close<F: Field>(f: &mut fmt::Formatter<'_>, open: &mut Vec<(&Node<F>, bool)>) -> fmt::Result {
    while let Some((operator, needs_another)) = open.pop() {
        if needs_another {
            open.push((operator, false));
            return line_break(f, ", ", ",", open.len());
        }
        if let Node::Scaled((), factor) = operator {
            line_break(f, ", ", ",", open.len() + 1)?;
            indented(f, factor, open.len() + 1)?;
        }
        line_break(f, "", ",", open.len())?;
        f.write_str(")")?;
    }
    Ok(())
}

/// `{:?}` writes only `plain`. `{:#?}` ends the line with `pretty`, and indents the next.
fn line_break(f: &mut fmt::Formatter<'_>, plain: &str, pretty: &str, depth: usize) -> fmt::Result {
    match f.alternate() {
        true => write!(f, "{pretty}\n{}", "    ".repeat(depth)),
        false => f.write_str(plain),
    }
}

fn indented(f: &mut fmt::Formatter<'_>, value: &dyn Debug, depth: usize) -> fmt::Result {
    match f.alternate() {
        true => f.write_str(
            &format!("{value:#?}").replace('\n', &format!("\n{}", "    ".repeat(depth))),
        ),
        false => value.fmt(f),
    }
}

fn leaf<F: Field>(
    f: &mut fmt::Formatter<'_>,
    leaf: &Leaf<F>,
    indices: &QueryIndices,
) -> fmt::Result {
    match leaf {
        Leaf::Constant(value) => f.debug_tuple("Constant").field(value).finish(),
        Leaf::Selector { index, simple } => {
            let inner = from_fn(|f| {
                f.debug_tuple("Selector")
                    .field(index)
                    .field(simple)
                    .finish()
            });
            f.debug_tuple("Selector").field(&inner).finish()
        }
        Leaf::Query(query) => cell(f, query, indices),
        Leaf::Challenge(_) => unreachable!("circuits cannot mention challenges"),
    }
}

fn cell(f: &mut fmt::Formatter<'_>, query: &Query, indices: &QueryIndices) -> fmt::Result {
    let (kind, index) = column_parts(query.poly);
    f.debug_struct(kind)
        .field("query_index", &indices[query])
        .field("column_index", &index)
        .field("rotation", &Rotation(query.rotation))
        .finish()
}
