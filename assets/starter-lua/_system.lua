-- The engine runs this file, and then BOOT as the game's first task.

require "garden"
require "kitchen"

function BOOT()
  start_music "tune"
  -- In a cut-scene the player can only watch, or press Esc to skip it.
  cut_scene(function()
    edna:walk(66, 116)
    say "Home at last, and just in time for tea."
  end)
end

-- A function may wait. Call it, or run it beside the rest with start_script.
function reach_out()
  edna:do_animation "reach"
  wait_for(edna)
end
