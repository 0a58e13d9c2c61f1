#include "render/place.hpp"

namespace isolume::render {

Place::Place(const Features& features, Int slot, Int bounces, Int steps)
    : first_decision_((bounces + (steps << 17)) * std::to_underlying(Decision::Count)) {
    const Batch batch = frame().batch;
    const Int index = slot & ((Int(1) << batch.pixel_bits) - 1);
    const Int column = index & ((Int(1) << batch.row_bits) - 1);
    const Int row = index >> batch.row_bits;
    has_pixel_ = (column < batch.width) & (row < batch.height);
    sample_ = batch.first_sample + (slot >> batch.pixel_bits);
    pixel_ = {batch.left + column, batch.top + row};
    if (features.is_in_blocks) {
        const Block block = buffers::blocks.load(select(has_pixel_, pixel_.top >> block_bits, 0));
        pixel_ = {block.left + pixel_.left, block.top + (pixel_.top & ((1U << block_bits) - 1))};
    }
    pixel_ = {pixel_.left + frame().corner.left, pixel_.top + frame().corner.top};
}

} // namespace isolume::render
