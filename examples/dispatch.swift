class Shape { func area() -> Double { 0 } }

final class Square: Shape {
    let side = 2.0
    override func area() -> Double { side * side }
}

func measureShape(_ shape: Shape) -> Double { shape.area() }
func measureSquare(_ square: Square) -> Double { square.area() }

protocol Drawable { func length() -> Double }

struct Line: Drawable {
    var x1, y1, x2, y2: Double
    func length() -> Double { abs(x2 - x1) + abs(y2 - y1) }
}

func eraseLine(_ line: Line) -> any Drawable { line }
func drawAny(_ shape: any Drawable) -> Double { shape.length() }
func drawSome(_ shape: some Drawable) -> Double { shape.length() }
func drawLine(_ line: Line) -> Double { drawSome(line) }
