#include "tools/inspect/data_passes.hpp"

#include "support/errors.hpp"

namespace app {
namespace {

draws::Item item_for(const Series& series, DataDisplay display,
                     const std::shared_ptr<const DataPictureStyle>& style) {
  const auto live = [&](auto member) {
    return draws::Number([=](const FrameInput&) { return static_cast<double>((*style).*member); });
  };
  const Size3 size = series.size;
  draws::Values values{.resource = series.resource,
                       .shape = {size.z, size.y, size.x},
                       .channels = std::min(series.channels, 4U),
                       .scalar = series.scalar,
                       .offset = series.first_channel,
                       .stride = series.stride};
  const draws::ColorScale scale{.color_map = live(&DataPictureStyle::color_map),
                                .logarithmic = live(&DataPictureStyle::logarithmic)};
  if (display == DataDisplay::space && size.z > 1) {
    values.channels = 1;
    return draws::Volume{values, scale};
  }
  if (display == DataDisplay::space) {
    values.shape = {size.volume()};
    draws::Values colors = values;
    if (values.channels == 4) {
      values.channels = 3;
      colors.offset += 3;
      colors.channels = 1;
    } else {
      colors.magnitude = true;
    }
    return draws::Points{values, {colors, scale}};
  }
  if (size.y == 1 && size.z == 1) return draws::Plot{values, scale};
  values.channels = std::min(values.channels, 3U);  // A fourth is seldom an opacity.
  return draws::Field{values, scale, live(&DataPictureStyle::slice)};
}

DataDisplay display_for(const Series& series, std::optional<DataDisplay> wanted) {
  using enum DataDisplay;
  const bool positions = series.channels >= 3 && series.size.volume() == series.size.x;
  const DataDisplay display = wanted.value_or(positions ? space : picture);
  return display == space && !has_space_display(series) ? picture : display;
}

}  // namespace

bool has_space_display(const Series& series) {
  const bool image = series.channel_names.size() > 1 && series.channel_names.front() == ".r";
  return series.size.z > 1 || (!image && series.channels > 1 && is_float(series.scalar));
}

std::shared_ptr<const PlanExtension> data_extension(DataPictureChoice choice,
                                                    std::shared_ptr<const DataPictureStyle> style) {
  return std::make_shared<PlanExtension>([choice = std::move(choice), style = std::move(style)](
                                             const DeviceTraits& device, Plan& plan) {
    const std::vector<Series> series = list_series(plan, choice.shapes);
    const Series chosen = find_series(series, choice.series).value_or(series.at(0));
    const DataDisplay display = display_for(chosen, choice.display);
    std::optional<draws::Picture> picture;
    std::string obstacle;
    if (display != DataDisplay::table) {
      try {
        Plan extended = plan;
        const draws::Picture added = draws::add_picture(
            extended, device, choice.size, {{{item_for(chosen, display, style)}}}, "tandem_data");
        extended.other_pictures.push_back(added.image);
        require_fits(extended, device);
        plan = std::move(extended);
        picture = added;
      } catch (const InputError& error) {
        obstacle = error.what();
      }
    }
    return DataPasses{series, chosen, display, picture, obstacle, DataReader(plan, series)};
  });
}

}  // namespace app
