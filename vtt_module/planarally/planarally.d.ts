// This is the part of PlanarAlly's mod API that we use, as of 2026.1.2. A numeric id holds in one browser
// only.

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  topLeft: Point;
  w: number;
  h: number;
}

export interface Shape {
  id: number;
  center: Point;
  character?: number;
  showHighlight: boolean;
  img?: { src: string };
  /** A token with several looks is a shape that names the shapes which stand in for it. */
  variants?: { id: number }[];
  activeVariant?: number;
  options: { preFogShape?: boolean };
  globalCompositeOperation: string;
  /** This is what the shape has in its line of sight, in the window's coordinates. */
  visionPolygon: Path2D;
  snapToGrid?(): void;
  addDependentShape(added: {
    shape: { id: number; setLayer(): void };
    render(canvas: CanvasRenderingContext2D, box: Box): void;
  }): void;
  removeDependentShape(id: number, options: { dropShapeId: boolean }): void;
  getSize(grid: string): Point;
  contains(point: Point): boolean;
  invalidate(skipLight: boolean): void;
}

export interface Floor {
  id: number;
  playerVisible: boolean;
}

export interface Layer {
  name: string;
  getShapes(options: { includeComposites: boolean; onlyInView: boolean }): Shape[];
}

export interface Properties {
  name: string;
  nameVisible: boolean;
  isInvisible: boolean;
  isDefeated: boolean;
  showBadge: boolean;
}

export interface Tracker {
  uuid: string;
  name: string;
  value: number;
  maxvalue: number;
}

export interface Player {
  name: string;
  role: number;
}

export interface MenuEntry {
  title: string;
  /** Returning true closes the menu. */
  action(): boolean;
}

type Sync = { ui: boolean; server: boolean };

export interface Api {
  getGlobalId(id: number): string;
  getShape(id: number): Shape | undefined;
  ui: { shape: { registerContextMenuEntry(entries: (id: number) => MenuEntry[]): void } };
  systems: {
    access: {
      getOwnersFull(id: number): { user: string; access: { edit: boolean; movement: boolean } }[];
      hasAccessTo(id: number, level: "vision"): boolean;
    };
    auras: {
      getAll(
        id: number,
        includeParent: boolean,
      ): { active: boolean; visionSource: boolean; value: number; dim: number }[];
    };
    customData: { export(id: number): { name: string; value: unknown }[] };
    floors: {
      getLayers(floor: Floor): Layer[];
      selectFloor(floor: { id: number }, sync: boolean): void;
      invalidateAllFloors(): void;
    };
    groups: { getBadgeCharacters(id: number): string };
    players: { getCurrentPlayer(): Player | undefined };
    position: { screenCenter: Point; increasePan(x: number, y: number): void };
    properties: {
      setIsDefeated(id: number, defeated: boolean, sync: Sync): void;
      setIsInvisible(id: number, invisible: boolean, sync: Sync): void;
    };
    selected: { set(...ids: number[]): void };
    trackers: {
      getAll(id: number, includeParent: boolean): Tracker[];
      update(id: number, tracker: string, change: Partial<Tracker>, sync: Sync): void;
    };
  };
  systemsState: {
    floors: { raw: { floors: Floor[]; floorIndex: number } };
    game: {
      raw: {
        boardInitialized: boolean;
        isConnected: boolean;
        isDm: boolean;
        isFakePlayer: boolean;
        roomCreator: string;
        roomName: string;
      };
    };
    locationSettings: {
      raw: {
        activeLocation: number;
        gridType: { value: string };
        unitSize: { value: number };
        fullFow: { value: boolean };
        fowLos: { value: boolean };
      };
    };
    players: { raw: { players: Map<number, Player> } };
    playerSettings: { raw: { invertAlt: { value: boolean } } };
    position: { readonly: { zoom: number; panX: number; panY: number } };
    properties: { readonly: { data: Map<number, Properties> } };
    selected: { raw: { selected: Set<number> } };
  };
}
