// Takes a union apart, whether it is written as a loop or term by term, and sorts the terms by their form.
#pragma once

#include "ir/ir.hpp"

namespace isolume::field {

/// Terms that differ only in their numbers.
struct PartKind {
    /// (x, y, z, a row, shared...) -> value
    ir::Function function;
    /// Literals, for each term: the numbers that are not the same for all.
    std::vector<ir::Values> rows;
    ir::Values shared;
};

/// The function is the least of the terms of these. It takes the point and then the literal `constants`, and no
/// branch, loop or index in it may depend on the point. A small union is one term. Empty if a term is too
/// large.
std::vector<PartKind> take_apart(const ir::Function& function, const ir::Values& constants);

} // namespace isolume::field
