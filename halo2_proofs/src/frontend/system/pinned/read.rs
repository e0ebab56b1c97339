//! Reads the one-line pinned text.

use std::collections::HashSet;
use std::str::FromStr;

use ff::PrimeField;

use crate::frontend::expression::{Expr, Leaf, Node, Poly, Query};
use crate::frontend::system::{Lookup, System};

pub(super) type Result<T> = std::result::Result<T, String>;

pub(super) fn system<F: PrimeField>(text: &str) -> Result<System<F>> {
    let r = &mut Reader(text);
    let system = System {
        fixed_columns: r
            .after("PinnedConstraintSystem { num_fixed_columns: ")?
            .number()?,
        advice_columns: r.after(", num_advice_columns: ")?.number()?,
        instance_columns: r.after(", num_instance_columns: ")?.number()?,
        selectors: r.after(", num_selectors: ")?.number()?,
        gates: r.after(", gates: ")?.list(Reader::expression)?,
        advice_queries: r.after(", advice_queries: ")?.list(Reader::query)?,
        instance_queries: r.after(", instance_queries: ")?.list(Reader::query)?,
        fixed_queries: r.after(", fixed_queries: ")?.list(Reader::query)?,
        permutation: r
            .after(", permutation: Argument { columns: ")?
            .list(Reader::column)?,
        lookups: r.after(" }, lookups: ")?.list(Reader::lookup)?,
        constants: r.after(", constants: ")?.list(Reader::column)?,
        minimum_degree: match r.after(", minimum_degree: ")?.skip("None") {
            true => None,
            false => Some(r.after("Some(")?.number()?),
        },
    };
    check_references(&system)?;
    Ok(system)
}

/// The rest of the back end indexes by these without looking.
fn check_references<F>(system: &System<F>) -> Result<()> {
    let lists = [
        &system.advice_queries,
        &system.instance_queries,
        &system.fixed_queries,
    ];
    let queries: HashSet<_> = lists.into_iter().flatten().copied().collect();
    let exists = |(list, query): (usize, &Query)| match (list, query.poly) {
        (0, Poly::Advice(index)) => index < system.advice_columns,
        (1, Poly::Instance(index)) => index < system.instance_columns,
        (2, Poly::Fixed(index)) => index < system.fixed_columns,
        _ => false,
    };
    let listed = (0..)
        .zip(lists)
        .flat_map(|(i, list)| list.iter().map(move |query| (i, query)));
    let permuted: HashSet<_> = system.permutation.iter().collect();
    if listed.clone().count() != queries.len() || permuted.len() != system.permutation.len() {
        return Err("it lists a query or a column twice".into());
    }
    let columns_exist = listed.clone().all(exists);
    let mut copied = system.permutation.iter().chain(&system.constants);
    let leaves_exist = system.nodes().all(|node| match node {
        Node::Leaf(Leaf::Query(query)) => queries.contains(query),
        Node::Leaf(Leaf::Selector { index, .. }) => *index < system.selectors,
        _ => true,
    });
    match columns_exist && leaves_exist && copied.all(|poly| queries.contains(&poly.at(0))) {
        true => Ok(()),
        false => Err("it uses a column, a query or a selector that it does not declare".into()),
    }
}

/// The highest digit comes first.
fn from_digits<F: PrimeField>(
    radix: u64,
    mut digits: impl Iterator<Item = Option<u32>>,
) -> Option<F> {
    let radix = F::from(radix);
    digits.try_fold(F::ZERO, |value, digit| {
        Some(value * radix + F::from(digit?.into()))
    })
}

/// The text that is still unread.
pub(super) struct Reader<'a>(pub(super) &'a str);

impl<'a> Reader<'a> {
    fn lookup<F: PrimeField>(&mut self) -> Result<Lookup<F>> {
        let inputs = self
            .after("Argument { input_expressions: ")?
            .list(Self::expression)?;
        let tables = self
            .after(", table_expressions: ")?
            .list(Self::expression)?;
        self.after(" }")?;
        Ok(Lookup { inputs, tables })
    }

    pub(super) fn expression<F: PrimeField>(&mut self) -> Result<Expr<F>> {
        let mut nodes = Vec::new();
        // The operators whose bracket is open, and whether each still needs a second operand.
        let mut open = Vec::new();
        loop {
            let node = self.node()?;
            nodes.push(node);
            if !matches!(node, Node::Leaf(_)) {
                open.push((
                    nodes.len() - 1,
                    matches!(node, Node::Sum(..) | Node::Product(..)),
                ));
                continue;
            }
            loop {
                match open.pop() {
                    None => return Ok(Expr(nodes)),
                    Some((operator, true)) => {
                        open.push((operator, false));
                        self.after(", ")?;
                        break;
                    }
                    Some((operator, false)) => {
                        if let Node::Scaled((), factor) = &mut nodes[operator] {
                            *factor = self.after(", ")?.field()?;
                        }
                        self.after(")")?;
                    }
                }
            }
        }
    }

    /// A whole leaf, or an operator up to its opening bracket.
    fn node<F: PrimeField>(&mut self) -> Result<Node<F>> {
        let operators = [
            ("Negated(", Node::Negated(())),
            ("Scaled(", Node::Scaled((), F::ZERO)),
            ("Sum(", Node::Sum((), ())),
            ("Product(", Node::Product((), ())),
        ];
        if let Some(&(_, operator)) = operators.iter().find(|(name, _)| self.skip(name)) {
            return Ok(operator);
        }
        let (leaf, end) = if self.skip("Constant(") {
            (Leaf::Constant(self.field()?), ")")
        } else if self.skip("Selector(Selector(") {
            let index = self.number()?;
            let simple = self.after(", ")?.word().parse();
            let simple = simple.map_err(|_| self.expected("true or false"))?;
            (Leaf::Selector { index, simple }, "))")
        } else {
            let column = self.column_type()?;
            self.after(" { query_index: ")?.number::<usize>()?;
            let poly = column(self.after(", column_index: ")?.number()?);
            let rotation = self.after(", rotation: Rotation(")?.number()?;
            (Leaf::Query(poly.at(rotation)), ") }")
        };
        self.after(end)?;
        Ok(Node::Leaf(leaf))
    }

    fn query(&mut self) -> Result<Query> {
        let poly = self.after("(")?.column()?;
        let rotation = self.after(", Rotation(")?.number()?;
        self.after("))")?;
        Ok(poly.at(rotation))
    }

    pub(super) fn column(&mut self) -> Result<Poly> {
        let index = self.after("Column { index: ")?.number()?;
        let column = self.after(", column_type: ")?.column_type()?;
        self.after(" }")?;
        Ok(column(index))
    }

    fn column_type(&mut self) -> Result<fn(usize) -> Poly> {
        match self.word() {
            "Advice" => Ok(Poly::Advice),
            "Fixed" => Ok(Poly::Fixed),
            "Instance" => Ok(Poly::Instance),
            _ => Err(self.expected("a column type")),
        }
    }

    pub(super) fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.after("[")?;
        let mut items = Vec::new();
        while !self.skip("]") {
            self.skip(", ");
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A field element's `Debug` text is its type's choice. Most give hex digits, bare or inside the
    /// type's name, and `curve25519-dalek` gives little-endian bytes.
    fn field<F: PrimeField>(&mut self) -> Result<F> {
        let text = self.up_to_closing_bracket();
        let value = match text.split_once("0x") {
            Some((_, digits)) => {
                let digits = digits.trim_end_matches(')').chars();
                from_digits(16, digits.map(|digit| digit.to_digit(16)))
            }
            None => text.split(['[', ']']).nth(1).and_then(|bytes| {
                from_digits(256, bytes.rsplit(", ").map(|byte| byte.parse().ok()))
            }),
        };
        value.ok_or_else(|| Self(text).expected("a field element"))
    }

    /// Takes all that comes before the bracket that closes the one that is open.
    fn up_to_closing_bracket(&mut self) -> &'a str {
        let mut depth = 1;
        let closes = |c| {
            depth += i64::from(c == '(') - i64::from(c == ')');
            depth == 0
        };
        let len = self.0.find(closes).unwrap_or(self.0.len());
        let inside;
        (inside, self.0) = self.0.split_at(len);
        inside
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Result<T> {
        self.word().parse().map_err(|_| self.expected("a number"))
    }

    pub(super) fn word(&mut self) -> &'a str {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '-';
        let len = self.0.find(|c| !in_word(c)).unwrap_or(self.0.len());
        let word;
        (word, self.0) = self.0.split_at(len);
        word
    }

    pub(super) fn after(&mut self, text: &str) -> Result<&mut Self> {
        match self.skip(text) {
            true => Ok(self),
            false => Err(self.expected(&format!("{text:?}"))),
        }
    }

    fn skip(&mut self, text: &str) -> bool {
        let rest = self.0.strip_prefix(text);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    pub(super) fn expected(&self, what: &str) -> String {
        let next: String = self.0.chars().take(40).collect();
        format!("expected {what} in its description, before {next:?}")
    }
}
