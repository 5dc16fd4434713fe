//! The one list of commands, which feeds the menus, the shortcuts and the palette.

use egui::{Key, KeyboardShortcut, Modifiers, ThemePreference, Ui};
use levelwright_runtime::{Intensity, Kind};
use levelwright_tools::directing::bots_table;
use levelwright_tools::project::{Template, presets_of};

use super::context::{Action, FrameContext, Page};
use super::overlay::Overlay;
use super::tab::Tab;
use super::tool::Tool;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    New,
    /// Leaves the open project for a new one.
    Begin(Beginning),
    Open,
    Save,
    SaveAs,
    /// Opens the recent project with this index.
    OpenRecent(usize),
    ImportMap,
    EditArt,
    /// Asks for the command of a program to make a new recipe from.
    Connect,
    ExportLevel,
    ExportKept,
    ExportRecipe,
    ExportReport,
    Quit,

    Undo,
    Redo,
    Reroll,
    Keep,
    Play,
    Rate(u8),
    Direct(Intensity),
    /// Opens the window in which the director is aimed at any metric.
    AimDirector,
    FitBots,
    ToggleLayerLock(usize),
    EditTable(usize),
    UsePreset(&'static str),
    Use(Tool),

    Workbench(Kind),
    Page(Page),
    Fit,
    ZoomIn,
    ZoomOut,
    Toggle(Overlay),
    ToggleSuggestions,
    AllParameters,
    /// Switches between the project's art and the schematic view.
    ToggleArt,
    Show(Tab),
    Theme(ThemePreference),
    LargerText,
    SmallerText,
    UsualText,

    Palette,
    Help,
    Tour,
}

/// What the start screen offers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Beginning {
    Template(Template),
    OwnGame,
    Sample,
}

/// A menu's commands, in groups that are divided by separators.
pub(crate) struct Menu {
    pub title: &'static str,
    pub groups: Vec<Vec<Command>>,
}

pub(crate) fn menus(context: &FrameContext) -> [Menu; 4] {
    use Command::*;
    let recipe = context.recipe();
    let has_metrics = !recipe.schema().metrics.is_empty() || recipe.schema().play.is_some();
    let file = vec![
        vec![Command::Page(super::Page::Start), New, Open, Save, SaveAs],
        (0..context.recent.len()).map(OpenRecent).collect(),
        vec![ImportMap, EditArt, Connect],
        vec![ExportLevel, ExportKept, ExportRecipe, ExportReport],
        vec![Quit],
    ];
    let edit = vec![
        vec![Undo, Redo],
        [Reroll, Keep].into_iter().chain(context.is_playable().then_some(Play)).collect(),
        Intensity::ALL
            .iter()
            .copied()
            .filter(|_| recipe.director().is_some())
            .map(Direct)
            .chain(has_metrics.then_some(AimDirector))
            .chain(bots_table(recipe).ok().map(|_| FitBots))
            .collect(),
        (0..recipe.schema().info.layers.len()).map(ToggleLayerLock).collect(),
        (0..recipe.tables().len()).map(EditTable).collect(),
    ];
    let view = vec![
        if context.uses_camera { vec![Fit, ZoomIn, ZoomOut] } else { Vec::new() },
        context.overlays_offered.iter().copied().map(Toggle).chain([ToggleArt, ToggleSuggestions]).collect(),
        Tab::of(recipe, context.own_tabs).filter(|tab| !matches!(tab, Tab::Table(_) | Tab::Art)).map(Show).collect(),
        vec![Show(Tab::Hidden), AllParameters],
        [ThemePreference::Dark, ThemePreference::Light, ThemePreference::System].map(Theme).to_vec(),
        vec![LargerText, SmallerText, UsualText],
    ];
    [("File", file), ("Edit", edit), ("View", view), ("Help", vec![vec![Palette, Help, Tour]])]
        .map(|(title, groups)| Menu { title, groups })
}

/// Lists the menus' commands, and the commands that have a control of their own instead.
pub(crate) fn all(context: &FrameContext) -> Vec<Command> {
    let in_menus = menus(context).into_iter().flat_map(|menu| menu.groups).flatten();
    let presets = presets_of(context.recipe().kind()).map(|(name, _)| Command::UsePreset(name));
    in_menus
        .chain((1..=6).map(Command::Rate))
        .chain(presets)
        .chain(context.tools_offered.iter().copied().map(Command::Use))
        .chain(Kind::WITH_EXTERNAL.iter().copied().map(Command::Workbench))
        .chain([Page::Director, Page::Campaign, Page::Pack].map(Command::Page))
        .collect()
}

/// Returns the command whose shortcut was pressed. A text field that is being edited loses the focus,
/// so that the command sees its text.
pub(crate) fn pressed(ctx: &egui::Context, context: &FrameContext) -> Option<Command> {
    let is_typing = ctx.text_edit_focused();
    let mut bindings: Vec<_> = (all(context).into_iter())
        .flat_map(|command| command.shortcuts(context).into_iter().map(move |shortcut| (command, shortcut)))
        .filter(|(command, shortcut)| {
            !is_typing || shortcut.modifiers.command && !matches!(command, Command::Undo | Command::Redo)
        })
        .collect();
    // A shortcut without Shift or Alt also matches when they are held, so those with them are tried first.
    bindings.sort_by_key(|(_, shortcut)| !(shortcut.modifiers.shift || shortcut.modifiers.alt));
    let (command, _) =
        bindings.into_iter().find(|(_, shortcut)| ctx.input_mut(|input| input.consume_shortcut(shortcut)))?;
    if is_typing {
        ctx.memory_mut(egui::Memory::stop_text_input);
    }
    command.is_enabled(context).then_some(command)
}

impl Command {
    pub fn label(self, context: &FrameContext) -> String {
        let recipe = context.recipe();
        match self {
            Self::New => "New project",
            Self::Begin(_) => "Start this project",
            Self::Page(Page::Start) => "Start from a template…",
            Self::AllParameters => "Show all parameters",
            Self::Open => "Open…",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::OpenRecent(index) => {
                let parts: Vec<_> =
                    context.recent[index].iter().rev().take(2).map(|part| part.to_string_lossy()).collect();
                return format!("Reopen {}", parts.join(", in "));
            }
            Self::ImportMap => "Import a map…",
            Self::EditArt => "Art: tiles and sprites…",
            Self::ToggleArt => "Show the art, in place of the schematic view",
            Self::Connect => "Connect your own game…",
            Self::ExportLevel => return format!("Export this {}…", context.noun()),
            Self::ExportKept => "Export everything that is kept…",
            Self::ExportRecipe => "Export recipe…",
            Self::ExportReport => "Export a report on this recipe…",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Reroll => "Reroll what is unlocked",
            Self::Play if context.page == Page::Campaign => "Play the campaign through",
            Self::Direct(intensity) => {
                return format!("Let the director pick a dungeon of {} intensity", intensity.name());
            }
            Self::AimDirector => "Let the director pick for any metric…",
            Self::FitBots => "Fit the bots to people…",
            Self::Page(Page::Workbench) => "Go back to the workbench",
            Self::Page(Page::Director) => "Go to the director's training",
            Self::Page(Page::Pack) => "Go to the pack, to refresh or export it",
            Self::Page(Page::Campaign) => "Go to the campaign",
            Self::Keep if context.kept_as().is_none() && context.kept_original().is_some() => {
                return format!("Keep this in place of the {} that it was", context.noun());
            }
            Self::Keep => return format!("Keep this {}", context.noun()),
            Self::Play => return format!("Play this {}", context.noun()),
            Self::Rate(rating) => return format!("Rate this {} {rating} of 6", context.noun()),
            Self::ToggleLayerLock(layer) => {
                let verb = if context.is_layer_locked(layer) { "Unlock" } else { "Lock" };
                return format!("{verb} the {} layer", recipe.schema().info.layers[layer].key);
            }
            Self::EditTable(index) => {
                return format!("Edit the {} table", recipe.tables()[index].schema.label.to_lowercase());
            }
            Self::UsePreset(name) => return format!("Use the preset {name}"),
            Self::Use(tool) => return format!("Tool: {}", tool.label()),
            Self::Workbench(Kind::External) => "Go to your own game's workbench",
            Self::Workbench(kind) => return format!("Go to the {} workbench", kind.name()),
            Self::Fit => "Fit the view",
            Self::ZoomIn => "Zoom in",
            Self::ZoomOut => "Zoom out",
            Self::Toggle(overlay) => return format!("Show {}", overlay.description()),
            Self::ToggleSuggestions => "Show suggestions",
            Self::Show(Tab::Hidden) => "Hide the panel",
            Self::Show(tab) => return format!("{} panel", tab.label(recipe)),
            Self::Theme(ThemePreference::Dark) => "Dark theme",
            Self::Theme(ThemePreference::Light) => "Light theme",
            Self::Theme(ThemePreference::System) => "The system's theme",
            Self::LargerText => "Larger text",
            Self::SmallerText => "Smaller text",
            Self::UsualText => "Text of the usual size",
            Self::Tour => "Take the tour",
            Self::Palette => "Find a command…",
            Self::Help => "Words and shortcuts",
        }
        .to_owned()
    }

    /// Returns the command's shortcuts. Menus show the first one.
    fn shortcuts(self, context: &FrameContext) -> Vec<KeyboardShortcut> {
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        let command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let shifted = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        match self {
            Self::New => vec![command(Key::N)],
            Self::Open => vec![command(Key::O)],
            Self::Save => vec![command(Key::S)],
            Self::SaveAs => vec![shifted(Key::S)],
            Self::ExportLevel => vec![command(Key::E)],
            Self::ExportKept => vec![shifted(Key::E)],
            Self::Quit => vec![command(Key::Q)],
            Self::Undo => vec![command(Key::Z)],
            Self::Redo => vec![shifted(Key::Z), command(Key::Y)],
            Self::Reroll => vec![plain(Key::R)],
            Self::ToggleArt => vec![plain(Key::T)],
            Self::Keep => vec![plain(Key::K)],
            Self::Play => vec![plain(Key::P)],
            Self::ToggleSuggestions => vec![plain(Key::I)],
            Self::Show(Tab::Hidden) => vec![command(Key::J)],
            Self::ToggleLayerLock(layer)
                if layer == usize::from(context.recipe().schema().info.rules_layer == Some(0)) =>
            {
                vec![plain(Key::L)]
            }
            Self::Rate(rating) => Key::from_name(&rating.to_string())
                .map(|key| KeyboardShortcut::new(Modifiers::ALT, key))
                .into_iter()
                .collect(),
            Self::Use(tool) => vec![plain(tool.key())],
            Self::Fit => vec![plain(Key::F)],
            Self::ZoomIn => vec![plain(Key::Plus), plain(Key::Equals)],
            Self::ZoomOut => vec![plain(Key::Minus)],
            Self::Toggle(overlay) => vec![plain(overlay.key())],
            Self::LargerText => vec![command(Key::Plus), command(Key::Equals)],
            Self::SmallerText => vec![command(Key::Minus)],
            Self::UsualText => vec![command(Key::Num0)],
            Self::Palette => vec![command(Key::K), command(Key::P)],
            Self::Help => vec![plain(Key::F1)],
            _ => Vec::new(),
        }
    }

    pub fn shortcut_text(self, ctx: &egui::Context, context: &FrameContext) -> String {
        self.shortcuts(context)
            .first()
            .map(|shortcut| crate::ui::system::shortcut_text(ctx, shortcut))
            .unwrap_or_default()
    }

    pub fn is_enabled(self, context: &FrameContext) -> bool {
        match self {
            Self::Undo | Self::Redo | Self::Save | Self::SaveAs if context.page == Page::Start => false,
            Self::Reroll | Self::Play if context.page != Page::Workbench => context.page == Page::Campaign,
            Self::Keep
            | Self::ExportLevel
            | Self::Rate(_)
            | Self::Direct(_)
            | Self::AimDirector
            | Self::ToggleLayerLock(_)
            | Self::Toggle(_)
            | Self::Show(_)
            | Self::Use(_)
                if context.page != Page::Workbench =>
            {
                false
            }
            Self::ToggleArt => !context.document.now.project.art.is_empty(),
            Self::Undo => context.document.can_undo(),
            Self::Redo => context.document.can_redo(),
            Self::ExportLevel | Self::Play | Self::Rate(_) => context.screen.level.is_some(),
            Self::Keep => context.screen.level.is_some() && context.kept_as().is_none(),
            Self::ExportKept => !context.document.now.project.kept.levels().is_empty(),
            _ => true,
        }
    }

    /// Whether the command acts on the level on screen, and so must wait for a level that is being built.
    pub fn needs_level(self) -> bool {
        matches!(self, Self::Keep | Self::ExportLevel | Self::Play | Self::Rate(_))
    }

    /// Whether the thing that this command turns on or selects is already on.
    pub fn is_on(self, ctx: &egui::Context, context: &FrameContext) -> bool {
        match self {
            Self::Toggle(overlay) => context.overlays.contains(&overlay),
            Self::ToggleSuggestions => context.shows_suggestions,
            Self::ToggleArt => self.is_enabled(context) && !crate::ui::art::is_schematic(ctx),
            Self::Show(tab) => context.tab == tab && tab != Tab::Hidden,
            Self::Use(tool) => context.tool == tool,
            Self::Workbench(kind) => context.recipe().kind() == kind && context.page == Page::Workbench,
            Self::Page(page) => context.page == page,
            Self::Theme(theme) => ctx.options(|options| options.theme_preference == theme),
            _ => false,
        }
    }

    /// Adds `widget` as this command's control, which is enabled with the command and has its label as a tooltip.
    pub fn control_ui(self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>, widget: impl egui::Widget) {
        let response = ui.add_enabled(self.is_enabled(context), widget).on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(self.label(context));
                ui.weak(self.shortcut_text(ui.ctx(), context));
            });
        });
        if response.clicked() {
            actions.push(self.into());
        }
    }

    /// Adds a button that shows whether this command is on.
    pub fn toggle_ui(self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>, label: &str) {
        self.control_ui(ui, context, actions, egui::Button::selectable(self.is_on(ui.ctx(), context), label));
    }

    pub fn menu_item<'a>(self, ctx: &egui::Context, context: &FrameContext) -> egui::Button<'a> {
        egui::Button::new(self.label(context))
            .selected(self.is_on(ctx, context))
            .shortcut_text(self.shortcut_text(ctx, context))
    }
}
