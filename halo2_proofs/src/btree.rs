//! Filling B-trees without a sort.

/// As `collect`. For a B-tree that compiles a sort for each caller, 7 kB of the browser's download.
pub(crate) fn inserted<T, Tree: Default + Extend<T>>(items: impl IntoIterator<Item = T>) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}
