// Package video tells what became of a panel in a recorded first-person video. It follows the panel, not the hand,
// so the camera never has to rest.
//
//  1. A Clip decodes the file once, and keeps about ten frames a second in a temporary file. Memory does not grow with them.
//  2. A Surface is the flat thing that one good frame shows. Every other frame is registered with that one, forwards
//     and backwards, and is drawn on its canvas. What the camera turns to later is another Surface.
//  3. A hand is what reaches in from the edge and hides the canvas's background. It only says what is covered, and where
//     a fingertip rests.
//  4. The Parts are what the label reader finds, and whatever else changes on the canvas and stays so. Each has a run
//     of States, from the frames in which it is sharp and uncovered.
//  5. An Action joins a touch to the changes that follow it. Either may lack the other.
package video
