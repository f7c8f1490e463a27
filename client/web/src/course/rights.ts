// What the reader may do in the course. It decides which controls are shown; the server decides the rest.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Role } from "atwood/v1/class_list_pb";
import type { ListAssignmentsResponse } from "atwood/v1/course_pb";

export interface Rights {
  isArchived: boolean;
  isStaff: boolean; // Sees everyone's work.
  mayMark: boolean;
  mayTeach: boolean; // Publishes, and sets terms.
}

export function rightsIn(page: ListAssignmentsResponse | undefined): Rights {
  const { archived = false, mayTeach = false, caller } = page ?? {};
  const isStaff = mayTeach || caller?.role === Role.ASSISTANT;
  return { isArchived: archived, isStaff, mayMark: isStaff && !archived, mayTeach: mayTeach && !archived };
}

export const CourseRights = createContext(rightsIn(undefined));

export function useRights(): Rights {
  return useContext(CourseRights);
}
