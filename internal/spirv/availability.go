package spirv

import "strconv"

// Version is a SPIR-V version as the header holds it.
type Version uint32

// The versions.
const (
	Version1_0 Version = 0x10000 + iota<<8
	Version1_1
	Version1_2
	Version1_3
	Version1_4
	Version1_5
	Version1_6

	// VersionNone marks what no version has without an extension.
	VersionNone Version = 0xffffffff
)

// Minor returns the 3 of 1.3.
func (v Version) Minor() int { return int(v >> 8 & 0xff) }

func (v Version) String() string {
	return strconv.Itoa(int(v>>16&0xff)) + "." + strconv.Itoa(v.Minor())
}

// Availability says what a module must declare to use an instruction or an enumerant.
type Availability struct {
	Version      Version      // the first that has it without an extension; 0 for all
	LastVersion  Version      // 0 if it has not been removed
	Capabilities []Capability // any one of them; for a capability, those it implies
	Extensions   []string     // any one of them, below Version
}
