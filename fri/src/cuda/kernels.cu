// The kernels. The engine passes each struct's fields in order, as words.

// A thread for each word of the codewords. Every coset gets a copy of its polynomial.
struct Spread {
    u64 *codewords;
    const u64 *polynomial;
    u64 polynomial_words;
};

KERNEL(spread, Spread) { p.codewords[thread] = p.polynomial[thread % p.polynomial_words]; }

// A thread for each butterfly of one level. `twiddles` is an offset, and a step for each bit.
struct Butterflies {
    Element *values;
    const Element *twiddles;
    u64 level;
};

KERNEL(butterflies, Butterflies) {
    const u64 block = thread >> p.level, half = 1ULL << p.level;
    Element twiddle = p.twiddles[0];
    for (u64 bit = 0; block >> bit; bit++) {
        if (block >> bit & 1) add(twiddle, p.twiddles[1 + bit]);
    }
    Element *const pair = p.values + thread + block * half;
    Element low = pair[0], high = pair[half];
    add(low, times_twiddle(high, twiddle));
    add(high, low);
    pair[0] = low;
    pair[half] = high;
}

// A thread for each folded coefficient.
struct Fold {
    Element *folded;
    const Element *coefficients, *powers;
    u64 factor;
};

KERNEL(fold, Fold) {
    Element sum = {};
    for (u64 j = 0; j < p.factor; j++) {
        add(sum, multiply(p.coefficients[thread * p.factor + j], p.powers[j]));
    }
    p.folded[thread] = sum;
}

struct Leaf {
    const u64 *first_coset;
    u64 codeword_words;
    u32 coset_words, value_words, length;
    Digest salt_words;

    DEVICE_METHOD u64 word(u32 i) const {
        if (i < value_words) return first_coset[i / coset_words * codeword_words + i % coset_words];
        return i < length ? salt_words.words[i - value_words] : 0;
    }
};

// A thread for each leaf. The codewords lie end to end, and `salt_key` may be null.
struct HashLeaves {
    Digest *leaves;
    const u64 *codewords;
    u64 count, codeword_words, coset_words;
    const Digest *salt_key;
    u64 use_sha3;
};

KERNEL(hash_leaves, HashLeaves) {
    const u32 value_words = (u32)(p.count * p.coset_words);
    Leaf leaf = {p.codewords + thread * p.coset_words, p.codeword_words, (u32)p.coset_words,
                 value_words, value_words, {}};
    if (p.salt_key) {
        leaf.salt_words = salt(*p.salt_key, thread);
        leaf.length += 4;
    }
    p.leaves[thread] = hash(p.use_sha3, leaf);
}

struct Children {
    const u64 *words;
    static const u32 length = 8;

    DEVICE_METHOD u64 word(u32 i) const { return i < length ? words[i] : 0; }
};

// A thread for each node of the level that starts with node `first`.
struct HashNodes {
    Digest *nodes;
    u64 first, use_sha3;
};

KERNEL(hash_nodes, HashNodes) {
    const u64 node = p.first + thread;
    p.nodes[node] = hash(p.use_sha3, Children{(const u64 *)(p.nodes + 2 * node)});
}

// A thread for each word that goes back to the host.
struct Gather {
    u64 *gathered;
    const u64 *items, *indices;
    u64 item_words;
};

KERNEL(gather, Gather) {
    p.gathered[thread] = p.items[p.indices[thread / p.item_words] * p.item_words + thread % p.item_words];
}
