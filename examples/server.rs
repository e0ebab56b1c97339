//! A server that lets each member in once a day, while the group's keeper changes the group.
//!
//! Its files are those of the `ctree` command. Run it with `cargo run --release --example server`.

use std::time::{Duration, SystemTime};

use curve_trees::storage::Database;
use curve_trees::{
    Context, Error, Proof, Prover, SecretKey, Shape, SpentFile, Tree, Verifier, Vesta,
};

const SCOPE: &[u8] = b"reading room, 1 March";
/// A removal takes effect at once.
const WINDOW: Duration = Duration::ZERO;

struct Server {
    tree: Tree<Vesta, Database>,
    verifier: Verifier,
    spent: SpentFile,
}

impl Server {
    /// Whether this is the member's first valid request in the scope.
    fn admit(&mut self, request: &[u8], proof: &Proof) -> Result<bool, Error> {
        self.tree.refresh()?;
        let roots = self.tree.recent_roots(SystemTime::now(), WINDOW)?;
        let root = roots.iter().find(|root| proof.is_for(root));
        let context = Context::new(request).in_scope(SCOPE);
        let verified = (self.verifier).verify(root.unwrap_or(&roots[0]), context, proof)?;
        let nullifier = verified.nullifier().expect("it has a scope");
        Ok(self.spent.spend(&[nullifier])?[0])
    }
}

fn main() -> Result<(), Error> {
    let folder = tempfile::tempdir()?;
    let tree_file = folder.path().join("group.tree");
    let keys: [SecretKey; 3] = std::array::from_fn(|_| SecretKey::generate(rand::rng()));
    let members = keys.each_ref().map(SecretKey::public_key);
    let shape = Shape::for_capacity(100)?;
    let mut keeper = Tree::create(Database::create(&tree_file)?, shape, &members)?;

    let prover = Prover::new(shape)?;
    let mut server = Server {
        tree: Tree::open(Database::open_read_only(&tree_file)?)?,
        verifier: prover.verifier(),
        spent: SpentFile::open(folder.path().join("today.spent"))?,
    };
    let prove = |member: usize| {
        let context = Context::new(b"let me in").in_scope(SCOPE);
        let path = keeper.path(&members[member])?;
        prover.prove(&path, &keys[member], context, rand::rng())
    };
    let (first, again, leaver) = (prove(0)?, prove(0)?, prove(1)?);

    assert!(server.admit(b"let me in", &first)?);
    assert!(!server.admit(b"let me in", &again)?);
    println!("A member is let in once, and not twice.");

    keeper.remove(&members[1..2], SystemTime::now())?;
    let refusal = server.admit(b"let me in", &leaver).unwrap_err();
    println!("Another is removed while the server runs: {refusal}.");
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
