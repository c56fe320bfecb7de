struct PointValue { var x, y: Double }

final class PointObject {
    var x, y: Double
    init(x: Double, y: Double) { (self.x, self.y) = (x, y) }
}

func makeValue(_ x: Double) -> PointValue { PointValue(x: x, y: x) }
func makeObject(_ x: Double) -> PointObject { PointObject(x: x, y: x) }

final class Font {}

struct Label {
    var text: String
    var font: Font
}

func copyLabel(_ label: Label) -> Label { label }
