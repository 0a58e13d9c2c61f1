#include "render/cell_survey.hpp"

#include "ir/turns.hpp"
#include "render/launching.hpp"

namespace isolume::render {
using namespace staged;

bool CellSurvey::is_worth_it(const field::Field& field, uint64_t samples) {
    // In instructions, for one value of the field and for one for each sample.
    constexpr double least_cost = 125;
    constexpr double least_total = 3e8;
    if (field.slope || field.bounds.is_empty())
        return false;
    const double cost = likely_cost(field.distance.body);
    return cost >= least_cost && cost * static_cast<double>(samples) >= least_total;
}

device::Program CellSurvey::program() const {
    return device::map("cells", [&](Int item) {
        const Int index = uniform<Int>(0) + item;
        BufferRef<field::CellSlope>{0}.store(index,
                                             survey_cell({*field, 1}, BufferRef<field::Cube>{0}.load(index)));
    });
}

field::CellTables CellSurvey::run(device::Device& device, const device::Kernel& kernel) const {
    const std::vector<uint32_t> numbers = pack_uniforms(*field, placement);
    return build_cells(
        field::CellLayout::around_view(*field, placement), field->bounds, [&](std::vector<uint32_t>& words) {
            const std::unique_ptr<device::Buffer> buffer = device.make_buffer(words.size());
            buffer->write(words);
            launch_in_parts(device, static_cast<uint32_t>(words.size() / word_count<field::Cube>),
                            [&](uint32_t first, uint32_t count) {
                                std::vector uniforms{first};
                                uniforms.append_range(numbers);
                                device.launch(kernel, {uniforms, std::array{buffer.get()}}, count);
                            });
            buffer->read(words);
        });
}

} // namespace isolume::render
