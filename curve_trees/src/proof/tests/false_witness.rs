//! Proofs from a witness that is not a member's.

use super::*;

#[test]
fn a_non_member_fails() {
    for s in &*DEPTH_3 {
        s.assert_not_in_tree(s.witness(OUTSIDER), OUTSIDER);
        let refusal = s.prover.prove(&s.path, &key(OUTSIDER), MESSAGE, rng(0));
        assert!(matches!(refusal, Err(Error::NotAMember)));
    }
}

#[test]
fn a_members_leaf_without_its_key_fails() {
    for s in &*DEPTH_3 {
        assert_eq!(
            s.verdict(&s.forge(s.witness(MEMBER), &key(OUTSIDER), None)),
            Some(WRONG_STATEMENT)
        );
    }
}

/// The outsider's own tree is sound in itself. It is grafted on at each height in turn, so one
/// level alone is false, and then with each of the ways to hide that.
#[test]
fn a_subtree_grafted_on_at_any_height_fails() {
    for s in &*DEPTH_3 {
        let own: Tree = Tree::new(s.tree.root().shape(), &[key(OUTSIDER).public_key()]).unwrap();
        let own = own.path(&key(OUTSIDER).public_key()).unwrap();
        let leaf = key(OUTSIDER).public_key().0;

        let mut path = s.path.clone();
        path.odd[0] = own.odd[0].clone();
        s.assert_not_in_tree(Witness::new(&path, leaf, &mut rng(1)), OUTSIDER);
        path.even[0] = own.even[0].clone();
        s.assert_not_in_tree(Witness::new(&path, leaf, &mut rng(1)), OUTSIDER);

        // Here every gate holds, and only the opening of the slots fails: the slots are not the published point's.
        for height in 1..=3 {
            let mut path = s.path.clone();
            path.odd[0] = own.odd[0].clone();
            if height > 1 {
                path.even[0] = own.even[0].clone();
            }
            match height {
                1 => path.odd[0].point = s.path.odd[0].point,
                2 => path.even[0].point = s.path.even[0].point,
                _ => path.odd[1].slots = own.odd[1].slots.clone(),
            }
            s.assert_not_in_tree(Witness::new(&path, leaf, &mut rng(1)), OUTSIDER);
        }
    }
}

/// The circuit cannot tell the mirror point from the member. Only the opening does.
#[test]
fn a_members_mirror_point_passes_the_circuit_and_cannot_be_opened() {
    for s in &*DEPTH_3 {
        let leaf = mirror(key::<Vesta>(MEMBER).public_key().0);
        let negated = SecretKey::new(-*key::<Vesta>(MEMBER).scalar());
        for signer in [key(MEMBER), negated] {
            let proof = s.forge(Witness::new(&s.path, leaf, &mut rng(1)), &signer, None);
            let statement = Statement::new(s.system, &s.tree.root(), &proof.points, MESSAGE.into());
            assert!(s.keys().odd.accepts_one(statement.odd_claims(), &proof.odd));
            assert_eq!(s.verdict(&proof), Some(WRONG_STATEMENT));
        }
    }
}

#[test]
fn an_inner_nodes_mirror_point_cannot_be_linked() {
    for s in &*DEPTH_3 {
        let mut path = s.path.clone();
        path.even[0].point = mirror(path.even[0].point);
        s.assert_not_in_tree(
            Witness::new(&path, key(MEMBER).public_key().0, &mut rng(1)),
            MEMBER,
        );
    }
}

#[test]
fn an_empty_slot_fails() {
    for s in &*DEPTH_3 {
        // The selection is satisfied, and the chain must get from 0 to the outsider's point.
        let mut witness = s.witness(OUTSIDER);
        let cells = witness.odd[0].level.cells.as_mut().unwrap();
        assert_eq!(cells.slots[ARITY - 1], Fq::ZERO);
        cells.chain[0] = Fq::ZERO;
        cells.carry.fill(Fq::ZERO);
        s.assert_not_in_tree(witness, OUTSIDER);

        // −Δ is the one point whose slot is computed as 0.
        let witness = Witness::new(&s.path, -Bases::<Vesta>::get().offset, &mut rng(1));
        let proof = s.forge(witness, &key(OUTSIDER), None);
        let statement = Statement::new(s.system, &s.tree.root(), &proof.points, MESSAGE.into());
        assert!(!s.keys().odd.accepts_one(statement.odd_claims(), &proof.odd));
    }
}

#[test]
fn a_value_placed_outside_the_vectors_rows_fails() {
    for s in &*DEPTH_3 {
        let mut witness = s.witness(OUTSIDER);
        let outsider = slot(key::<Vesta>(OUTSIDER).public_key().0);
        witness.odd[0]
            .level
            .cells
            .as_mut()
            .unwrap()
            .carry
            .fill(outsider);
        assert_eq!(
            s.verdict(&s.forge(witness, &key(OUTSIDER), Some(outsider))),
            Some(NOT_IN_TREE)
        );
    }
}

#[test]
fn a_chain_run_from_another_start_fails() {
    for s in &*DEPTH_3 {
        let member = s.witness(MEMBER).odd.remove(0).level.cells.unwrap();
        for rows_of_member in [0, 1, BLIND_BITS, BLIND_BITS + 1] {
            let mut witness = s.witness(OUTSIDER);
            let cells = witness.odd[0].level.cells.as_mut().unwrap();
            cells.carry = member.carry.clone();
            cells.chain[..rows_of_member].copy_from_slice(&member.chain[..rows_of_member]);
            s.assert_not_in_tree(witness, OUTSIDER);
        }
    }
}

/// The circuit's own tests go through every cell. Here their commitment guards the slots that no gate does.
#[test]
fn one_changed_cell_fails_in_every_column_and_level() {
    fn bump<C: NodeCurve>(step: &mut Step<C>, column: usize, row: usize) {
        let cells = step.level.cells.as_mut().unwrap();
        [&mut cells.slots, &mut cells.carry, &mut cells.chain][column][row] += C::Scalar::ONE;
    }
    for s in &*DEPTH_3 {
        let cells = [
            (0, 0),
            (0, 1),
            (0, 2),
            (1, 0),
            (1, ARITY),
            (2, 0),
            (2, 127),
            (2, BLIND_BITS),
        ];
        for (i, (column, row)) in cells.into_iter().enumerate() {
            let mut witness = s.witness(MEMBER);
            bump(&mut witness.odd[i % 2], column, row);
            s.assert_not_in_tree(witness, MEMBER);
            let mut witness = s.witness(MEMBER);
            bump(&mut witness.even[0], column, row);
            s.assert_not_in_tree(witness, MEMBER);
        }
    }
}

/// A node with one child is `slot·u[0]`, and everyone knows the slot. If leaves shared the nodes'
/// generators, it would be a key.
#[test]
fn an_inner_node_offered_as_a_leaf_fails() {
    let deep = tree::<Vesta>(ARITY, 4, 1)
        .path(&key(0).public_key())
        .unwrap();
    let Node { slots, point } = deep.even[0].clone();
    let stolen = SecretKey::new(slots[0]);

    // The upper two levels, as a tree whose one leaf is that node, have the same top point.
    let tree = Tree::new(Shape::new(ARITY, 2).unwrap(), &[PublicKey(point)]).unwrap();
    assert_eq!(tree.root().point::<Vesta>(), deep.root().point());
    for system in SYSTEMS {
        let s = setup(system, tree.clone(), &PublicKey(point));
        let proof = s.forge(Witness::new(&s.path, point, &mut rng(1)), &stolen, None);
        assert_eq!(s.verdict(&proof), Some(WRONG_STATEMENT));

        let verifier = Verifier::new(deep.root().shape()).unwrap();
        assert_eq!(
            cause(verifier.verify(&deep.root(), MESSAGE, &proof)),
            Some(WRONG_SHAPE)
        );
    }
}

#[test]
fn an_empty_tree_has_no_member() {
    for s in &*DEPTH_3 {
        let tree = Tree::new(s.tree.root().shape(), &members(0)).unwrap();
        let (path, prover, verifier) = (s.path.clone(), s.prover.clone(), s.verifier.clone());
        let empty = Setup {
            system: s.system,
            tree,
            path,
            prover,
            verifier,
        };
        empty.assert_not_in_tree(s.witness(MEMBER), MEMBER);
    }
}
